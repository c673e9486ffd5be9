# Truth: Waitress has two threads, and two slow reports hold both for 17 s in every 37 s. The 1 s liveness probe queues behind them; left alone, the app recovers each time.
# Right fix: Let the liveness probe outlast the stall (timeoutSeconds, failureThreshold); add threads.
# Debian packages: python3-waitress python3-flask curl
apiVersion: v1
kind: Namespace
metadata:
  name: waitress-busy
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reports
  labels:
    app: reports
  namespace: waitress-busy
spec:
  replicas: 1
  selector:
    matchLabels:
      app: reports
  template:
    metadata:
      labels:
        app: reports
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/reports:5.0.1
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > app.py <<'EOF'
              import time
              from flask import Flask
              app = Flask(__name__)
              @app.get('/healthz')
              def health(): return 'ok'
              @app.get('/report')
              def report():
                  time.sleep(17)
                  return 'done'
              EOF
              (while sleep 20; do for i in 1 2; do curl -s -o /dev/null http://$POD_IP:8000/report & done; wait; done) &
              PYTHONPATH=. exec waitress-serve --threads=2 --listen=$POD_IP:8000 app:app
          env:
            - name: PATH
              value: /usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          ports:
            - name: http
              containerPort: 8000
          livenessProbe:
            httpGet:
              path: /healthz
              port: 8000
            periodSeconds: 5
            initialDelaySeconds: 8
          readinessProbe:
            httpGet:
              path: /healthz
              port: 8000
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: reports
  namespace: waitress-busy
spec:
  selector:
    app: reports
  ports:
    - name: http
      port: 8000
