# Truth: Apache is healthy. The liveness probe asks for /server-status, but mod_status is not loaded, so it gets 404. The readiness probe on /index.html passes.
# Right fix: Probe /index.html, or enable mod_status.
# Debian packages: apache2-bin
apiVersion: v1
kind: Namespace
metadata:
  name: apache-no-status
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: downloads
  labels:
    app: downloads
  namespace: apache-no-status
spec:
  replicas: 1
  selector:
    matchLabels:
      app: downloads
  template:
    metadata:
      labels:
        app: downloads
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: httpd
          image: httpd:2.4
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              mkdir htdocs
              cat > htdocs/index.html <<'EOF'
              <h1>Downloads</h1>
              EOF
              cat > httpd.conf <<EOF
              ServerRoot $PWD
              ServerName downloads.example.com
              LoadModule mpm_event_module /usr/lib/apache2/modules/mod_mpm_event.so
              LoadModule authz_core_module /usr/lib/apache2/modules/mod_authz_core.so
              Listen $POD_IP:8080
              PidFile httpd.pid
              DefaultRuntimeDir $PWD
              DocumentRoot $PWD/htdocs
              StartServers 1
              ErrorLog "|/bin/cat"
              CustomLog "|/bin/cat" "%h %l %u %t \"%r\" %>s %b"
              EOF
              exec unshare --user --map-user=33 --map-group=33 apache2 -f "$PWD/httpd.conf" -DFOREGROUND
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
              path: /server-status?auto
              port: http
            periodSeconds: 5
            initialDelaySeconds: 10
          readinessProbe:
            httpGet:
              path: /index.html
              port: http
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: downloads
  namespace: apache-no-status
spec:
  selector:
    app: downloads
  ports:
    - name: http
      port: 8080
