# Truth: The PHP worker keeps every job it has handled, reaches its own memory_limit of 48M and exits 255. The container limit is never reached.
# Right fix: Fix the leak or recycle the worker. Raising the container's limit does not help.
# Debian packages: php-cli
apiVersion: v1
kind: Namespace
metadata:
  name: php-memory-limit
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: exporter
  labels:
    app: exporter
  namespace: php-memory-limit
spec:
  replicas: 1
  selector:
    matchLabels:
      app: exporter
  template:
    metadata:
      labels:
        app: exporter
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: worker
          image: registry.example.com/exporter:3.2.0
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > worker.php <<'EOF'
              <?php
              $handled = [];
              for ($job = 1; ; $job++) {
                  $handled[$job] = str_repeat(md5((string) $job), 8192);
                  usleep(120000);
              }
              EOF
              exec php -d memory_limit=48M worker.php
          env:
            - name: PATH
              value: /usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          resources:
            requests:
              memory: 64Mi
            limits:
              memory: 256Mi
