# Truth: A slow command blocks Redis for 18 s every 43 s; the 1 s x 3 liveness probe kills a server that would recover.
# Right fix: Let liveness outlast the stall (timeout or failureThreshold, or TCP); then find the slow command.
# Debian packages: redis-server
apiVersion: v1
kind: Namespace
metadata:
  name: redis-busy
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sessions
  namespace: redis-busy
  labels:
    app: sessions
spec:
  replicas: 1
  selector:
    matchLabels:
      app: sessions
  template:
    metadata:
      labels:
        app: sessions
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
              (sleep 25; while :; do redis-cli -h $POD_IP debug sleep 18 >/dev/null; sleep 25; done) &
              exec redis-server --bind $POD_IP --protected-mode no --save '' --enable-debug-command yes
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
            exec:
              command:
                - sh
                - -c
                - r=$(redis-cli -h $POD_IP ping 2>&1); [ "$r" = PONG ] || { echo "$r"; exit 1; }
            periodSeconds: 5
          readinessProbe:
            exec:
              command:
                - sh
                - -c
                - r=$(redis-cli -h $POD_IP ping 2>&1); [ "$r" = PONG ] || { echo "$r"; exit 1; }
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: sessions
  namespace: redis-busy
spec:
  selector:
    app: sessions
  ports:
    - name: redis
      port: 6379
