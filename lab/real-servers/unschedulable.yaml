# Truth: The pod asks for 900Gi (meant 900Mi) and stays Pending; the Service has no endpoints.
# Right fix: Fix the request.
# Debian packages: nginx-light
apiVersion: v1
kind: Namespace
metadata:
  name: unschedulable
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ml-api
  namespace: unschedulable
  labels:
    app: ml-api
spec:
  replicas: 1
  selector:
    matchLabels:
      app: ml-api
  template:
    metadata:
      labels:
        app: ml-api
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: nginx:1.27
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d)"
              cat > nginx.conf <<EOF
              daemon off; master_process off; user root root; pid nginx.pid; error_log stderr notice;
              events {}
              http {
                access_log off;
                client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
                server { listen $POD_IP:8080; location / { return 200 ok; } }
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
          livenessProbe:
            httpGet:
              path: /
              port: 8080
            periodSeconds: 5
          readinessProbe:
            httpGet:
              path: /
              port: 8080
            periodSeconds: 5
          resources:
            requests:
              memory: 900Gi
---
apiVersion: v1
kind: Service
metadata:
  name: ml-api
  namespace: unschedulable
spec:
  selector:
    app: ml-api
  ports:
    - name: http
      port: 8080
