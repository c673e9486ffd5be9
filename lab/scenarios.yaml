# Workloads that fail in the ways real ones do. Their env drives lab-app; the product must never read it as evidence.
apiVersion: v1
kind: Namespace
metadata: { name: shop }
---
# Healthy.
apiVersion: apps/v1
kind: Deployment
metadata: { name: storefront, namespace: shop }
spec:
  selector: { matchLabels: { app: storefront } }
  template:
    metadata: { labels: { app: storefront } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 1, failureThreshold: 60 }
          livenessProbe: { tcpSocket: { port: http }, periodSeconds: 10, timeoutSeconds: 3 }
          readinessProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 3, timeoutSeconds: 3 }
---
# Answers in 1.5 s, and the timeout is 1 s. It exits with 0, as Completed. A longer timeout cures it.
apiVersion: apps/v1
kind: Deployment
metadata: { name: checkout, namespace: shop }
spec:
  selector: { matchLabels: { app: checkout } }
  template:
    metadata: { labels: { app: checkout } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          env: [{ name: DELAY_MS, value: '1500' }, { name: TERM_EXIT, value: '0' }]
          livenessProbe: { httpGet: { path: /healthz, port: http }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# Needs 40 s to start, and liveness ends it after about 12 s. It exits with 137, like an OOM kill. A startup probe cures it.
apiVersion: apps/v1
kind: Deployment
metadata: { name: catalog, namespace: shop }
spec:
  selector: { matchLabels: { app: catalog } }
  template:
    metadata: { labels: { app: catalog } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          env: [{ name: START_MS, value: '40000' }, { name: TERM_EXIT, value: 'ignore' }]
          livenessProbe: { httpGet: { path: /healthz, port: http }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# Needs 25 s to start, and its startup probe allows about 10 s.
apiVersion: apps/v1
kind: Deployment
metadata: { name: search, namespace: shop }
spec:
  selector: { matchLabels: { app: search } }
  template:
    metadata: { labels: { app: search } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          env: [{ name: START_MS, value: '25000' }]
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 5 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# Mostly fast, with spells of 2.5 s answers: it flaps out of readiness and is never restarted.
apiVersion: apps/v1
kind: Deployment
metadata: { name: pricing, namespace: shop }
spec:
  selector: { matchLabels: { app: pricing } }
  template:
    metadata: { labels: { app: pricing } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          env: [{ name: DELAY_MS, value: '20,20,20,20,20,20,2500,2500,2500,2500' }]
          readinessProbe: { httpGet: { path: /healthz, port: http }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# Probes port 9090, and listens on 8080. No timing cures it.
apiVersion: apps/v1
kind: Deployment
metadata: { name: cart, namespace: shop }
spec:
  selector: { matchLabels: { app: cart } }
  template:
    metadata: { labels: { app: cart } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          livenessProbe: { httpGet: { path: /healthz, port: 9090 }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# Probes a path that answers 404.
apiVersion: apps/v1
kind: Deployment
metadata: { name: reviews, namespace: shop }
spec:
  selector: { matchLabels: { app: reviews } }
  template:
    metadata: { labels: { app: reviews } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          livenessProbe: { httpGet: { path: /health, port: http }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# The health path asks for a login.
apiVersion: apps/v1
kind: Deployment
metadata: { name: accounts, namespace: shop }
spec:
  selector: { matchLabels: { app: accounts } }
  template:
    metadata: { labels: { app: accounts } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          env: [{ name: STATUS, value: '401' }]
          livenessProbe: { httpGet: { path: /healthz, port: http }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# Serves TLS, and is probed in plain HTTP.
apiVersion: apps/v1
kind: Deployment
metadata: { name: gateway, namespace: shop }
spec:
  selector: { matchLabels: { app: gateway } }
  template:
    metadata: { labels: { app: gateway } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          env: [{ name: PROTOCOL, value: 'https' }]
          livenessProbe: { httpGet: { path: /healthz, port: http }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# Listens on localhost only, which the kubelet cannot reach.
apiVersion: apps/v1
kind: Deployment
metadata: { name: admin, namespace: shop }
spec:
  selector: { matchLabels: { app: admin } }
  template:
    metadata: { labels: { app: admin } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          env: [{ name: BIND, value: '127.0.0.1' }]
          livenessProbe: { httpGet: { path: /healthz, port: http }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# The probe command is not in the image.
apiVersion: apps/v1
kind: Deployment
metadata: { name: mailer, namespace: shop }
spec:
  selector: { matchLabels: { app: mailer } }
  template:
    metadata: { labels: { app: mailer } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          livenessProbe:
            { exec: { command: [grpc_health_probe, '-addr=:8080'] }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# The probe command takes 2 s, and the timeout is 1 s.
apiVersion: apps/v1
kind: Deployment
metadata: { name: reports, namespace: shop }
spec:
  selector: { matchLabels: { app: reports } }
  template:
    metadata: { labels: { app: reports } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          livenessProbe: { exec: { command: [sleep, '2'] }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# A gRPC server without the health service.
apiVersion: apps/v1
kind: Deployment
metadata: { name: shipping, namespace: shop }
spec:
  selector: { matchLabels: { app: shipping } }
  template:
    metadata: { labels: { app: shipping } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          env: [{ name: PROTOCOL, value: 'grpc-bare' }]
          livenessProbe: { grpc: { port: 8080 }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# A gRPC server that says NOT_SERVING: never ready, never restarted.
apiVersion: apps/v1
kind: Deployment
metadata: { name: currency, namespace: shop }
spec:
  selector: { matchLabels: { app: currency } }
  template:
    metadata: { labels: { app: currency } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          env: [{ name: PROTOCOL, value: 'grpc' }, { name: STATUS, value: '503' }]
          readinessProbe: { grpc: { port: 8080 }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# Runs out of memory. Its probes are not the cause.
apiVersion: apps/v1
kind: Deployment
metadata: { name: thumbnails, namespace: shop }
spec:
  selector: { matchLabels: { app: thumbnails } }
  template:
    metadata: { labels: { app: thumbnails } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          env: [{ name: LEAK_MB_PER_S, value: '10' }]
          resources: { limits: { memory: 128Mi } }
          livenessProbe: { httpGet: { path: /healthz, port: http }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# Exits by itself. Its probe failures are a symptom.
apiVersion: apps/v1
kind: Deployment
metadata: { name: orders, namespace: shop }
spec:
  selector: { matchLabels: { app: orders } }
  template:
    metadata: { labels: { app: orders } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          env: [{ name: CRASH_AFTER_MS, value: '7000' }, { name: START_MS, value: '60000' }]
          livenessProbe:
            { httpGet: { path: /healthz, port: http }, initialDelaySeconds: 2, periodSeconds: 3, failureThreshold: 10 }
---
# Hangs after 45 s. Liveness is doing its job; a longer timeout only hides the hang.
apiVersion: apps/v1
kind: Deployment
metadata: { name: sessions, namespace: shop }
spec:
  selector: { matchLabels: { app: sessions } }
  template:
    metadata: { labels: { app: sessions } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          env: [{ name: HANG_AFTER_MS, value: '45000' }]
          livenessProbe: { httpGet: { path: /healthz, port: http }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# As checkout, in a StatefulSet that is never ready: a patched template does not reach the stuck pod.
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: ledger, namespace: shop }
spec:
  selector: { matchLabels: { app: ledger } }
  serviceName: ledger
  template:
    metadata: { labels: { app: ledger } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          env: [{ name: DELAY_MS, value: '1500' }]
          readinessProbe: { httpGet: { path: /healthz, port: http }, initialDelaySeconds: 5, periodSeconds: 3 }
---
# Has no probes.
apiVersion: apps/v1
kind: Deployment
metadata: { name: legacy, namespace: shop }
spec:
  selector: { matchLabels: { app: legacy } }
  template:
    metadata: { labels: { app: legacy } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
---
# The app is healthy; its native sidecar answers in 1.5 s and is restarted.
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent, namespace: shop }
spec:
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      terminationGracePeriodSeconds: 2
      initContainers:
        - name: proxy
          image: lab.invalid/app:1
          restartPolicy: Always
          ports: [{ name: proxy, containerPort: 15021 }]
          env: [{ name: PORT, value: '15021' }, { name: DELAY_MS, value: '1500' }]
          livenessProbe: { httpGet: { path: /healthz, port: proxy }, initialDelaySeconds: 5, periodSeconds: 3 }
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          readinessProbe:
            { httpGet: { path: /healthz, port: http }, initialDelaySeconds: 5, periodSeconds: 3, timeoutSeconds: 3 }
