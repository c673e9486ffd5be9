# Truth: A synchronous job blocks Node's event loop for 6.5 s every 45 s, and the app recovers by itself. With failureThreshold 1, one missed liveness probe restarts it.
# Right fix: Raise failureThreshold to 3 or more; then move the job off the event loop.
# Debian packages: nodejs
apiVersion: v1
kind: Namespace
metadata:
  name: node-one-miss
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sitemap
  labels:
    app: sitemap
  namespace: node-one-miss
spec:
  replicas: 1
  selector:
    matchLabels:
      app: sitemap
  template:
    metadata:
      labels:
        app: sitemap
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/sitemap:1.3.7
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > server.js <<'EOF'
              const server = require('node:http').createServer((request, response) => response.end('ok'));
              server.listen(3000, process.env.POD_IP, () => console.log('listening on', server.address()));
              setInterval(() => require('node:child_process').execFileSync('sleep', ['6.5']), 45000);
              process.on('SIGTERM', () => process.exit(0));
              EOF
              exec node server.js
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          ports:
            - name: http
              containerPort: 3000
          livenessProbe:
            httpGet:
              path: /healthz
              port: 3000
            periodSeconds: 5
            initialDelaySeconds: 10
            failureThreshold: 1
          readinessProbe:
            httpGet:
              path: /healthz
              port: 3000
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: sitemap
  namespace: node-one-miss
spec:
  selector:
    app: sitemap
  ports:
    - name: http
      port: 3000
