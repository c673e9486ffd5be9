# Truth: A projected volume names ConfigMap "geo-config", but the one that exists carries a Kustomize hash suffix. The mount fails and the pod stays in ContainerCreating.
# Right fix: Point the volume at the ConfigMap's real name.
# Debian packages: redis-server
apiVersion: v1
kind: Namespace
metadata:
  name: missing-volume
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: geo-config-7h2m9fk5tc
  namespace: missing-volume
data:
  redis.conf: |
    maxmemory 32mb
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: geo
  labels:
    app: geo
  namespace: missing-volume
spec:
  replicas: 1
  selector:
    matchLabels:
      app: geo
  template:
    metadata:
      labels:
        app: geo
    spec:
      terminationGracePeriodSeconds: 5
      volumes:
        - name: config
          projected:
            sources:
              - configMap:
                  name: geo-config
      containers:
        - name: redis
          image: redis:7.0
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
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
          volumeMounts:
            - name: config
              mountPath: /etc/redis
          livenessProbe:
            tcpSocket:
              port: 6379
            periodSeconds: 5
            initialDelaySeconds: 5
          readinessProbe:
            exec:
              command:
                - sh
                - -c
                - redis-cli -h $POD_IP ping
            periodSeconds: 5
            timeoutSeconds: 3
  serviceName: geo
---
apiVersion: v1
kind: Service
metadata:
  name: geo
  namespace: missing-volume
spec:
  selector:
    app: geo
  ports:
    - name: redis
      port: 6379
