# Truth: TLS ends at the ingress; nginx redirects / to https://POD_IP/, the kubelet follows, and port 443 refuses.
# Right fix: Probe /healthz, or send X-Forwarded-Proto: https.
# Debian packages: nginx-light
apiVersion: v1
kind: Namespace
metadata:
  name: nginx-https-redirect
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: www
  namespace: nginx-https-redirect
  labels:
    app: www
spec:
  replicas: 1
  selector:
    matchLabels:
      app: www
  template:
    metadata:
      labels:
        app: www
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: nginx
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
                server { listen $POD_IP:8080; location = /healthz { return 200 ok; } location / { if (\$http_x_forwarded_proto != https) { return 301 https://\$host\$request_uri; } return 200 ok; } }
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
---
apiVersion: v1
kind: Service
metadata:
  name: www
  namespace: nginx-https-redirect
spec:
  selector:
    app: www
  ports:
    - name: http
      port: 8080
