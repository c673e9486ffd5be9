# Truth: The init container waits without end for a Service that has no pods behind it; the app never starts (Init:0/1).
# Right fix: Deploy the search workload, or drop the wait.
# Debian packages: wget lighttpd
apiVersion: v1
kind: Namespace
metadata:
  name: wait-for-nothing
---
apiVersion: v1
kind: Service
metadata:
  name: search
  namespace: wait-for-nothing
spec:
  selector:
    app: search
  ports:
    - name: http
      port: 9212
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: docs
  labels:
    app: docs
  namespace: wait-for-nothing
spec:
  replicas: 1
  selector:
    matchLabels:
      app: docs
  template:
    metadata:
      labels:
        app: docs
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
      initContainers:
        - name: wait-for-search
          image: registry.example.com/toolbox:1.2
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              until wget -t 1 -T 2 -O /dev/null http://192.0.2.1:9212/_cluster/health; do sleep 4; done
          env:
            - name: PATH
              value: /usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: SEARCH_URL
              value: http://search:9212
---
apiVersion: v1
kind: Service
metadata:
  name: docs
  namespace: wait-for-nothing
spec:
  selector:
    app: docs
  ports:
    - name: http
      port: 8080
