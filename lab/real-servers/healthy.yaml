# Truth: Nothing is wrong: 8 s of readiness failures at start.
# Right fix: None.
# Debian packages: memcached
apiVersion: v1
kind: Namespace
metadata:
  name: healthy
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: memcached
  namespace: healthy
  labels:
    app: memcached
spec:
  replicas: 1
  selector:
    matchLabels:
      app: memcached
  template:
    metadata:
      labels:
        app: memcached
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: memcached
          image: memcached:1.6
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d)"
              sleep 8; exec memcached -u root -l $POD_IP -m 16 -t 1
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          ports:
            - name: memcache
              containerPort: 11211
          livenessProbe:
            tcpSocket:
              port: 11211
            periodSeconds: 5
            initialDelaySeconds: 30
          readinessProbe:
            tcpSocket:
              port: 11211
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: memcached
  namespace: healthy
spec:
  selector:
    app: memcached
  ports:
    - name: memcache
      port: 11211
