# Truth: Nothing is wrong: an init container retries until its peer is up, 15 s late, and then both serve. The refusals in its log are over.
# Right fix: None.
# Debian packages: lighttpd curl
apiVersion: v1
kind: Namespace
metadata:
  name: late-peer
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: assets
  labels:
    app: assets
  namespace: late-peer
spec:
  replicas: 1
  selector:
    matchLabels:
      app: assets
  template:
    metadata:
      labels:
        app: assets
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
              sleep 15
              mkdir www; echo ok > www/index.html
              cat > lighttpd.conf <<EOF
              server.document-root = "$PWD/www"
              server.upload-dirs = ("$PWD")
              server.bind = "192.0.2.1"
              server.port = 8404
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
              containerPort: 8404
          readinessProbe:
            httpGet:
              host: 192.0.2.1
              path: /
              port: 8404
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: assets
  namespace: late-peer
spec:
  selector:
    app: assets
  ports:
    - name: http
      port: 8404
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: help
  labels:
    app: help
  namespace: late-peer
spec:
  replicas: 1
  selector:
    matchLabels:
      app: help
  template:
    metadata:
      labels:
        app: help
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
        - name: fetch-theme
          image: curlimages/curl:7.88.1
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              exec curl -fsS --retry 30 --retry-delay 3 --retry-connrefused -o theme.html http://192.0.2.1:8404/
          env:
            - name: PATH
              value: /usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: ASSETS_URL
              value: http://assets:8404/
---
apiVersion: v1
kind: Service
metadata:
  name: help
  namespace: late-peer
spec:
  selector:
    app: help
  ports:
    - name: http
      port: 8080
