# Truth: Secret "stripe" does not exist (CreateContainerConfigError); the Service has no endpoints.
# Right fix: Create the Secret.
# Debian packages: nginx-light
apiVersion: v1
kind: Namespace
metadata:
  name: missing-secret
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: payments
  namespace: missing-secret
  labels:
    app: payments
spec:
  replicas: 1
  selector:
    matchLabels:
      app: payments
  template:
    metadata:
      labels:
        app: payments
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
            - name: STRIPE_KEY
              valueFrom:
                secretKeyRef:
                  name: stripe
                  key: key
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
---
apiVersion: v1
kind: Service
metadata:
  name: payments
  namespace: missing-secret
spec:
  selector:
    app: payments
  ports:
    - name: http
      port: 8080
