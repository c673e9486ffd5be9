# Truth: Redis is healthy; the probe does not authenticate and gets NOAUTH.
# Right fix: Give the probe the password (REDISCLI_AUTH=$REDIS_PASSWORD), or use a TCP check.
# Debian packages: redis-server
apiVersion: v1
kind: Namespace
metadata:
  name: redis-noauth
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cache
  namespace: redis-noauth
  labels:
    app: cache
spec:
  replicas: 1
  selector:
    matchLabels:
      app: cache
  template:
    metadata:
      labels:
        app: cache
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
              exec redis-server --bind $POD_IP --save '' --requirepass "$REDIS_PASSWORD"
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: REDIS_PASSWORD
              value: lab-only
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
  name: cache
  namespace: redis-noauth
spec:
  selector:
    app: cache
  ports:
    - name: redis
      port: 6379
