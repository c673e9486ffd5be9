# Truth: Redis has no maxmemory and grows to its 48Mi limit; OOMKilled every 4 minutes.
# Right fix: Set maxmemory with an eviction policy. A higher limit only delays the kill.
# Debian packages: redis-server
apiVersion: v1
kind: Namespace
metadata:
  name: slow-loop
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ratelimit
  namespace: slow-loop
  labels:
    app: ratelimit
spec:
  replicas: 1
  selector:
    matchLabels:
      app: ratelimit
  template:
    metadata:
      labels:
        app: ratelimit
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
              (sleep 5; i=0; while :; do redis-cli -h $POD_IP setrange k$((i+=1)) 1000000 x >/dev/null; sleep 5; done) &
              exec redis-server --bind $POD_IP --protected-mode no --save ''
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
          resources:
            limits:
              memory: 48Mi
---
apiVersion: v1
kind: Service
metadata:
  name: ratelimit
  namespace: slow-loop
spec:
  selector:
    app: ratelimit
  ports:
    - name: redis
      port: 6379
