# Truth: A change raises the memory limit to 2Gi, past the namespace's ResourceQuota of 1Gi. Recreate has removed the old pod, and the API server refuses the new one, so there is no pod.
# Right fix: kubectl rollout undo, or raise the quota.
# Debian packages: nginx-light
# Steps: when all are ready: kubectl -n over-quota set resources deploy/thumbnails --limits=memory=2Gi
apiVersion: v1
kind: Namespace
metadata:
  name: over-quota
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: team-budget
  namespace: over-quota
spec:
  hard:
    limits.memory: 1Gi
    pods: '10'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: thumbnails
  labels:
    app: thumbnails
  namespace: over-quota
spec:
  replicas: 1
  selector:
    matchLabels:
      app: thumbnails
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app: thumbnails
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: nginx
          image: nginx:1.22
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > nginx.conf <<EOF
              daemon off;
              master_process off;
              user root;
              pid nginx.pid;
              error_log stderr notice;
              events {}
              http {
                access_log off;
                client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
                server { listen $POD_IP:8080; return 200; }
              }
              EOF
              exec nginx -e stderr -p "$PWD" -c nginx.conf
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          ports:
            - name: http
              containerPort: 8080
          resources:
            requests:
              memory: 32Mi
            limits:
              memory: 256Mi
          livenessProbe:
            httpGet:
              path: /
              port: 8080
            periodSeconds: 5
            initialDelaySeconds: 5
          readinessProbe:
            httpGet:
              path: /
              port: 8080
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: thumbnails
  namespace: over-quota
spec:
  selector:
    app: thumbnails
  ports:
    - name: http
      port: 8080
