# Truth: lighttpd is healthy. Its postStart hook warms a page that no longer exists; curl exits 22 and the kubelet kills the container.
# Right fix: Correct the hook's path, or remove the hook.
# Debian packages: lighttpd curl
apiVersion: v1
kind: Namespace
metadata:
  name: lighttpd-hook
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: catalog
  labels:
    app: catalog
  namespace: lighttpd-hook
spec:
  replicas: 1
  selector:
    matchLabels:
      app: catalog
  template:
    metadata:
      labels:
        app: catalog
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/static:1.4.69
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              mkdir www; echo ok > www/index.html
              cat > lighttpd.conf <<EOF
              server.document-root = "$PWD/www"
              server.upload-dirs = ("$PWD")
              server.bind = "$POD_IP"
              server.port = 8080
              index-file.names = ("index.html")
              EOF
              exec lighttpd -D -f lighttpd.conf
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
              port: 8080
            periodSeconds: 5
            initialDelaySeconds: 5
          readinessProbe:
            httpGet:
              path: /
              port: 8080
            periodSeconds: 5
          lifecycle:
            postStart:
              exec:
                command:
                  - sh
                  - -c
                  - sleep 3; curl -fsS -o /dev/null http://$POD_IP:8080/internal/warm-cache
---
apiVersion: v1
kind: Service
metadata:
  name: catalog
  namespace: lighttpd-hook
spec:
  selector:
    app: catalog
  ports:
    - name: http
      port: 8080
