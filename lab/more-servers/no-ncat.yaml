# Truth: memcached is healthy. The liveness probe pipes through ncat, which is not in the image, so the shell finds no such command and the check fails. It needs a machine without ncat.
# Right fix: Use a TCP check on 11211, or put ncat in the image.
# Debian packages: memcached
apiVersion: v1
kind: Namespace
metadata:
  name: no-ncat
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fragments
  labels:
    app: fragments
  namespace: no-ncat
spec:
  replicas: 1
  selector:
    matchLabels:
      app: fragments
  template:
    metadata:
      labels:
        app: fragments
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: memcached
          image: memcached:1.6
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              exec unshare --user --map-user=11211 --map-group=11211 memcached -l $POD_IP -m 16 -t 1 -c 64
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
            exec:
              command:
                - sh
                - -c
                - echo version | ncat -w 1 $POD_IP 11211 | grep -q VERSION
            periodSeconds: 5
            timeoutSeconds: 3
            initialDelaySeconds: 10
          readinessProbe:
            tcpSocket:
              port: 11211
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: fragments
  namespace: no-ncat
spec:
  selector:
    app: fragments
  ports:
    - name: memcache
      port: 11211
