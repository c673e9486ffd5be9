# Truth: The command is misspelt, and is not in the image (StartError, exit 128).
# Right fix: Fix the command.
# Debian packages:
apiVersion: v1
kind: Namespace
metadata:
  name: bad-command
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mailer
  namespace: bad-command
  labels:
    app: mailer
spec:
  replicas: 1
  selector:
    matchLabels:
      app: mailer
  template:
    metadata:
      labels:
        app: mailer
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: worker
          image: registry.example.com/mailer:1.9.0
          command:
            - celeryy
            - -A
            - mailer
            - worker
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
