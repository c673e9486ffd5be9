# Truth: Prometheus runs as a user that may not write to its data folder, and panics on the first file that it opens there.
# Right fix: Set fsGroup, or correct the volume's owner.
# Debian packages: prometheus
apiVersion: v1
kind: Namespace
metadata:
  name: prometheus-read-only
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: metrics
  labels:
    app: metrics
  namespace: prometheus-read-only
spec:
  replicas: 1
  selector:
    matchLabels:
      app: metrics
  template:
    metadata:
      labels:
        app: metrics
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: prometheus
          image: prom/prometheus:v2.42.0
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              mkdir -m 555 data
              echo 'scrape_configs: []' > prometheus.yml
              exec unshare --user --map-user=65534 --map-group=65534 prometheus --config.file=prometheus.yml --storage.tsdb.path=data --web.listen-address=$POD_IP:9090
          env:
            - name: PATH
              value: /usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          ports:
            - name: web
              containerPort: 9090
          livenessProbe:
            httpGet:
              path: /-/healthy
              port: 9090
            periodSeconds: 5
            initialDelaySeconds: 30
          readinessProbe:
            httpGet:
              path: /-/ready
              port: 9090
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: metrics
  namespace: prometheus-read-only
spec:
  selector:
    app: metrics
  ports:
    - name: web
      port: 9090
