# Truth: Apache is healthy; Basic authentication covers the whole site, so the probes get 401.
# Right fix: Exempt a health path from authentication, send the header, or use a TCP check.
# Debian packages: apache2-bin
apiVersion: v1
kind: Namespace
metadata:
  name: apache-basic-auth
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: wiki
  labels:
    app: wiki
  namespace: apache-basic-auth
spec:
  replicas: 1
  selector:
    matchLabels:
      app: wiki
  template:
    metadata:
      labels:
        app: wiki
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
              mkdir www; echo ok > www/index.html; touch htpasswd
              for m in mpm_event authn_core authn_file authz_core authz_user auth_basic dir; do echo "LoadModule ${m}_module /usr/lib/apache2/modules/mod_$m.so"; done > httpd.conf
              cat >> httpd.conf <<EOF
              ServerName wiki.example.com
              Listen $POD_IP:8080
              PidFile httpd.pid
              DefaultRuntimeDir .
              ErrorLog "|/bin/cat"
              CustomLog "|/bin/cat" "%h %l %u %t \"%r\" %>s %b"
              StartServers 1
              DocumentRoot "$PWD/www"
              <Location />
                AuthType Basic
                AuthName Staff
                AuthUserFile htpasswd
                Require valid-user
              </Location>
              EOF
              exec unshare --user --map-user=33 --map-group=33 apache2 -d "$PWD" -f httpd.conf -DFOREGROUND
          env:
            - name: PATH
              value: /usr/sbin:/usr/bin:/bin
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
              port: http
            periodSeconds: 5
            initialDelaySeconds: 10
          readinessProbe:
            httpGet:
              path: /
              port: http
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: wiki
  namespace: apache-basic-auth
spec:
  selector:
    app: wiki
  ports:
    - name: http
      port: 8080
