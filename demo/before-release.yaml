# What runs before shop.yaml, so that cart has a healthy revision to go back to.
apiVersion: v1
kind: Namespace
metadata: { name: shop }
---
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
          image: lab.invalid/cart:1.8.2
          ports: [{ name: http, containerPort: 8080 }]
          env:
            - { name: REQUIRES, value: 'TAX_RATE' }
            - { name: TAX_RATE, value: '0.2' }
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 3
            timeoutSeconds: 3
