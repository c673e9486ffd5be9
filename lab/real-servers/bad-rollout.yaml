# Truth: Release 1.5.0 imports a missing module; its pod crashes while the two old pods serve.
# Right fix: kubectl rollout undo.
# Debian packages: python3-django gunicorn
# Steps: when ready: kubectl -n bad-rollout patch deploy api -p '{"spec":{"template":{"spec":{"containers":[{"name":"web","image":"registry.example.com/api:1.5.0","env":[{"name":"RELEASE","value":"1.5.0"}]}]}}}}'
apiVersion: v1
kind: Namespace
metadata:
  name: bad-rollout
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
  namespace: bad-rollout
  labels:
    app: api
spec:
  replicas: 2
  selector:
    matchLabels:
      app: api
  template:
    metadata:
      labels:
        app: api
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/api:1.4.0
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d)"
              cat > app.py <<'EOF'
              import os, time
              from django.conf import settings
              settings.configure(SECRET_KEY='x', ROOT_URLCONF='app', ALLOWED_HOSTS=['*'], MIDDLEWARE=['django.middleware.common.CommonMiddleware'],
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
              [ "$RELEASE" != 1.5.0 ] || sed -i "1a import stripe_v2" app.py
              exec gunicorn -b $POD_IP:8000  app
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: RELEASE
              value: 1.4.0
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
  name: api
  namespace: bad-rollout
spec:
  selector:
    app: api
  ports:
    - name: http
      port: 8000
