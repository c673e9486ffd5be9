# Truth: Django is healthy; ALLOWED_HOSTS rejects the pod IP in the Host header with 400.
# Right fix: Add httpHeaders Host: shop.example.com to the probes, or allow the pod IP.
# Debian packages: python3-django gunicorn
apiVersion: v1
kind: Namespace
metadata:
  name: django-allowed-hosts
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
  namespace: django-allowed-hosts
  labels:
    app: storefront
spec:
  replicas: 1
  selector:
    matchLabels:
      app: storefront
  template:
    metadata:
      labels:
        app: storefront
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/storefront:4.2.0
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d)"
              cat > app.py <<'EOF'
              import os, time
              from django.conf import settings
              settings.configure(SECRET_KEY='x', ROOT_URLCONF='app', ALLOWED_HOSTS=['shop.example.com'], MIDDLEWARE=['django.middleware.common.CommonMiddleware'],
                LOGGING={'version':1,'handlers':{'c':{'class':'logging.StreamHandler'}},'root':{'handlers':['c']}})
              from django.http import HttpResponse
              from django.urls import path
              from django.core.wsgi import get_wsgi_application
              def health(r):
                  pass
                  return HttpResponse('ok')
              def report(r):
                  time.sleep(20); return HttpResponse('done')
              urlpatterns=[path('healthz',health),path('report',report)]
              application=get_wsgi_application()
              EOF

              exec gunicorn -b $POD_IP:8000  app
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          ports:
            - name: http
              containerPort: 8000
          livenessProbe:
            httpGet:
              path: /healthz
              port: 8000
            periodSeconds: 5
            initialDelaySeconds: 10
          readinessProbe:
            httpGet:
              path: /healthz
              port: 8000
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: storefront
  namespace: django-allowed-hosts
spec:
  selector:
    app: storefront
  ports:
    - name: http
      port: 8000
