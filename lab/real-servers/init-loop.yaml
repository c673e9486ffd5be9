# Truth: The init container cannot reach its database and exits 2 (Init:CrashLoopBackOff).
# Right fix: Fix the database address.
# Debian packages: nginx-light postgresql
apiVersion: v1
kind: Namespace
metadata:
  name: init-loop
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: accounts
  namespace: init-loop
  labels:
    app: accounts
spec:
  replicas: 1
  selector:
    matchLabels:
      app: accounts
  template:
    metadata:
      labels:
        app: accounts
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
      initContainers:
        - name: migrate
          image: postgres:15
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d)"
              exec psql -h 192.0.2.1 -p 5999 -U app -c "select 1"
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
---
apiVersion: v1
kind: Service
metadata:
  name: accounts
  namespace: init-loop
spec:
  selector:
    app: accounts
  ports:
    - name: http
      port: 8080
