# Truth: Redis needs about 46 s to load its RDB and answers LOADING; liveness kills it at 15-20 s, for ever.
# Right fix: Add a startup probe (or accept LOADING in liveness).
# Debian packages: redis-server
apiVersion: v1
kind: Namespace
metadata:
  name: redis-loading
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: leaderboard
  namespace: redis-loading
  labels:
    app: leaderboard
spec:
  replicas: 1
  serviceName: leaderboard
  selector:
    matchLabels:
      app: leaderboard
  template:
    metadata:
      labels:
        app: leaderboard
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
              redis-server --port 0 --unixsocket seed.sock --enable-debug-command yes >/dev/null &
              until redis-cli -s seed.sock debug populate 4500 k 200 >/dev/null 2>&1; do sleep .2; done; redis-cli -s seed.sock shutdown save; wait
              exec redis-server --bind $POD_IP --protected-mode no --save '' --key-load-delay 10000 --loading-process-events-interval-bytes 1024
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
            initialDelaySeconds: 5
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
  name: leaderboard
  namespace: redis-loading
spec:
  selector:
    app: leaderboard
  ports:
    - name: redis
      port: 6379
