# Truth: daemonize yes: the main process forks and exits 0.
# Right fix: Run in the foreground.
# Debian packages: redis-server
apiVersion: v1
kind: Namespace
metadata:
  name: exit-zero
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: queue
  namespace: exit-zero
  labels:
    app: queue
spec:
  replicas: 1
  selector:
    matchLabels:
      app: queue
  template:
    metadata:
      labels:
        app: queue
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: redis
          image: redis:7
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d)"
              redis-server --port 0 --unixsocket r.sock --save '' --pidfile r.pid --daemonize yes
              sleep 1; redis-cli -s r.sock shutdown nosave # as a real runtime would kill it
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          ports:
            - name: redis
              containerPort: 6379
          livenessProbe:
            tcpSocket:
              port: 6379
            periodSeconds: 5
          readinessProbe:
            tcpSocket:
              port: 6379
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: queue
  namespace: exit-zero
spec:
  selector:
    app: queue
  ports:
    - name: redis
      port: 6379
