# Truth: The app's consumer thread dies on a message without a field, about 25 s after each start. The server stays up and rightly answers 503 on /livez until it is killed.
# Right fix: Handle the bad message in the consumer. The probe is right.
# Debian packages: python3-flask python3-waitress
apiVersion: v1
kind: Namespace
metadata:
  name: dead-consumer
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: notifier
  labels:
    app: notifier
  namespace: dead-consumer
spec:
  replicas: 1
  selector:
    matchLabels:
      app: notifier
  template:
    metadata:
      labels:
        app: notifier
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: app
          image: registry.example.com/notifier:2.4.3
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > app.py <<'EOF'
              import logging, os, threading, time, flask, waitress
              logging.basicConfig(level=logging.INFO)
              def consume():
                  for message in [{'recipient': n} for n in range(5)] + [{'to': 5}]:
                      time.sleep(4)
                      logging.info('notified user %s', message['recipient'])
              consumer = threading.Thread(target=consume, name='consumer', daemon=True)
              consumer.start()
              app = flask.Flask('notifier')
              @app.get('/livez')
              def livez():
                  return ({'consumer': 'up'}, 200) if consumer.is_alive() else ({'consumer': 'down'}, 503)
              waitress.serve(app, host=os.environ['POD_IP'], port=8080)
              EOF
              exec python3 app.py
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
              path: /livez
              port: 8080
            periodSeconds: 5
            initialDelaySeconds: 10
            timeoutSeconds: 2
          readinessProbe:
            httpGet:
              path: /livez
              port: 8080
            periodSeconds: 5
            timeoutSeconds: 2
---
apiVersion: v1
kind: Service
metadata:
  name: notifier
  namespace: dead-consumer
spec:
  selector:
    app: notifier
  ports:
    - name: http
      port: 8080
