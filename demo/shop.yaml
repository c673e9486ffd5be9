# The practice cluster. Each env drives lab-app; the product must never read it as evidence.
# Needs more memory than its limit. It is the root of an incident, and a higher limit cures all four.
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: postgres, namespace: shop }
spec:
  serviceName: postgres
  selector: { matchLabels: { app: postgres } }
  template:
    metadata: { labels: { app: postgres } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/postgres:17.2
          ports: [{ name: sql, containerPort: 5432 }]
          env:
            - { name: PORT, value: '5432' }
            - { name: BIND, value: '0.0.0.0' }
            - { name: HOLD_MB, value: '150' }
          resources:
            limits:
              memory: 128Mi
          readinessProbe:
            tcpSocket: { port: sql }
            periodSeconds: 3
---
apiVersion: v1
kind: Service
metadata: { name: postgres, namespace: shop }
spec: { selector: { app: postgres }, ports: [{ port: 5432, targetPort: sql }] }
---
# Its health check calls postgres.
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
          image: lab.invalid/orders:3.4.1
          ports: [{ name: http, containerPort: 8080 }]
          env:
            - { name: CALLS, value: 'postgres:5432' }
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 5
            periodSeconds: 3
            timeoutSeconds: 3
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 5
            periodSeconds: 3
            timeoutSeconds: 3
---
# Its health check calls postgres.
apiVersion: apps/v1
kind: Deployment
metadata: { name: payments, namespace: shop }
spec:
  selector: { matchLabels: { app: payments } }
  template:
    metadata: { labels: { app: payments } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/payments:2.0.7
          ports: [{ name: http, containerPort: 8080 }]
          env:
            - { name: CALLS, value: 'postgres:5432' }
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 5
            periodSeconds: 3
            timeoutSeconds: 3
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 5
            periodSeconds: 3
            timeoutSeconds: 3
---
# Its health check calls postgres.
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
          image: lab.invalid/accounts:5.1.0
          ports: [{ name: http, containerPort: 8080 }]
          env:
            - { name: CALLS, value: 'postgres:5432' }
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 5
            periodSeconds: 3
            timeoutSeconds: 3
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 5
            periodSeconds: 3
            timeoutSeconds: 3
---
# The release after before-release.yaml. It renamed a variable that the app still needs. A rollback cures it.
apiVersion: apps/v1
kind: Deployment
metadata: { name: cart, namespace: shop }
spec:
  replicas: 2
  selector: { matchLabels: { app: cart } }
  template:
    metadata: { labels: { app: cart } }
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: app
          image: lab.invalid/cart:1.9.0
          ports: [{ name: http, containerPort: 8080 }]
          env:
            - { name: REQUIRES, value: 'TAX_RATE' }
            - { name: VAT_RATE, value: '0.2' }
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 3
            timeoutSeconds: 3
---
# Answers in 1.5 s, and the timeout is 1 s. A longer timeout cures it.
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
          image: lab.invalid/checkout:4.2.0
          ports: [{ name: http, containerPort: 8080 }]
          env:
            - { name: DELAY_MS, value: '1500' }
          resources:
            requests:
              cpu: 150m
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 5
            periodSeconds: 3
---
# Needs 25 s to start, and liveness ends it after about 12 s. A startup probe cures it.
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
          image: lab.invalid/catalog:7.0.3
          ports: [{ name: http, containerPort: 8080 }]
          env:
            - { name: START_MS, value: '25000' }
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 5
            periodSeconds: 3
---
# Healthy, but takes 25 s of the 40 s that it may take to start. Tune allows more.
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
          image: lab.invalid/search:2.6.0
          ports: [{ name: http, containerPort: 8080 }]
          env:
            - { name: START_MS, value: '25000' }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 21
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 3
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 3
            timeoutSeconds: 3
---
# Healthy, but answers in 2.2 s of the 3 s allowed. Tune shows that once it is measured.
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
          image: lab.invalid/pricing:1.3.5
          ports: [{ name: http, containerPort: 8080 }]
          env:
            - { name: DELAY_MS, value: '2200' }
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 5
            periodSeconds: 5
            timeoutSeconds: 3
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
          image: lab.invalid/storefront:9.1.0
          ports: [{ name: http, containerPort: 8080 }]
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 30
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 3
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 3
            timeoutSeconds: 3
---
# Serves traffic with no probes, which Audit finds.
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
          image: lab.invalid/legacy:0.9.2
          ports: [{ name: http, containerPort: 8080 }]
---
apiVersion: v1
kind: Service
metadata: { name: legacy, namespace: shop }
spec: { selector: { app: legacy }, ports: [{ port: 80, targetPort: http }] }
