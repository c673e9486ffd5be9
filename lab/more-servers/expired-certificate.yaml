# Truth: The identity server's certificate has expired. Its own probe does not verify it, so it stays ready. The Node app fetches keys from it at boot, rejects the certificate and exits 1.
# Right fix: Renew the identity server's certificate.
# Debian packages: nginx-light openssl nodejs
apiVersion: v1
kind: Namespace
metadata:
  name: expired-certificate
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: identity
  labels:
    app: identity
  namespace: expired-certificate
spec:
  replicas: 1
  selector:
    matchLabels:
      app: identity
  template:
    metadata:
      labels:
        app: identity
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
              KEY="-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
              {
              openssl req -x509 $KEY -keyout ca.key -out ca.pem -subj /CN=internal-ca -days 365
              openssl req $KEY -keyout tls.key -out tls.csr -subj /CN=identity -addext subjectAltName=DNS:identity,IP:192.0.2.1
              openssl x509 -req -in tls.csr -CA ca.pem -CAkey ca.key -copy_extensions copy -days 0 -out tls.crt
              } >/dev/null 2>&1
              cp ca.pem "${LAB_TLS:-/tmp}/expired-certificate-ca.pem" # the lab has no mounts
              sleep 2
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
                server { listen 192.0.2.1:8453 ssl; listen $POD_IP:8453 ssl; ssl_certificate tls.crt; ssl_certificate_key tls.key; return 200 '{}'; }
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
              containerPort: 8453
          readinessProbe:
            httpGet:
              path: /
              port: 8453
              scheme: HTTPS
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: identity
  namespace: expired-certificate
spec:
  selector:
    app: identity
  ports:
    - name: https
      port: 8453
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: portal
  labels:
    app: portal
  namespace: expired-certificate
spec:
  replicas: 1
  selector:
    matchLabels:
      app: portal
  template:
    metadata:
      labels:
        app: portal
    spec:
      terminationGracePeriodSeconds: 5
      initContainers:
        - name: wait-for-identity
          image: registry.example.com/toolbox:1.0
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              until (: </dev/tcp/192.0.2.1/8453) 2>/dev/null; do sleep 2; done
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
      containers:
        - name: web
          image: registry.example.com/portal:11.2.0
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > server.mjs <<'EOF'
              import { createServer } from 'node:http';
              const keys = await (await fetch(`https://${process.env.ISSUER_ADDRESS}/jwks.json`)).json();
              createServer((request, response) => response.end('ok')).listen(3000, process.env.POD_IP);
              EOF
              export NODE_EXTRA_CA_CERTS="${LAB_TLS:-/tmp}/expired-certificate-ca.pem"
              exec node server.mjs
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: ISSUER_ADDRESS
              value: 192.0.2.1:8453
            - name: OIDC_ISSUER
              value: https://identity.expired-certificate.svc:8453
          ports:
            - name: http
              containerPort: 3000
          livenessProbe:
            httpGet:
              path: /healthz
              port: 3000
            periodSeconds: 5
            initialDelaySeconds: 10
          readinessProbe:
            httpGet:
              path: /healthz
              port: 3000
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: portal
  namespace: expired-certificate
spec:
  selector:
    app: portal
  ports:
    - name: http
      port: 3000
