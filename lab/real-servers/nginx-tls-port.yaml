# Truth: The probe sends plain HTTP to the TLS port (named https, 8443); nginx answers 400.
# Right fix: scheme: HTTPS.
# Debian packages: nginx-light openssl
apiVersion: v1
kind: Namespace
metadata:
  name: nginx-tls-port
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  namespace: nginx-tls-port
  labels:
    app: gateway
spec:
  replicas: 1
  selector:
    matchLabels:
      app: gateway
  template:
    metadata:
      labels:
        app: gateway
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
              openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=shop -keyout k.pem -out c.pem 2>/dev/null
              cat > nginx.conf <<EOF
              daemon off; master_process off; user root root; pid nginx.pid; error_log stderr notice;
              events {}
              http {
                access_log off;
                client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
                server { listen $POD_IP:8443 ssl; ssl_certificate c.pem; ssl_certificate_key k.pem; location / { return 200 ok; } }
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
            - name: https
              containerPort: 8443
          livenessProbe:
            httpGet:
              path: /healthz
              port: https
            periodSeconds: 5
          readinessProbe:
            httpGet:
              path: /healthz
              port: https
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
  namespace: nginx-tls-port
spec:
  selector:
    app: gateway
  ports:
    - name: https
      port: 8443
