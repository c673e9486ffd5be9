# Truth: PostgreSQL crashes on a bad setting; three Django apps whose liveness probes query it restart. One incident.
# Right fix: Roll back postgres; take the database out of the liveness probes.
# Debian packages: python3-django gunicorn postgresql python3-psycopg2
# Steps: when all are ready: kubectl -n shared-db set env deploy/postgres BREAK="max_conections=200"
apiVersion: v1
kind: Namespace
metadata:
  name: shared-db
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postgres
  namespace: shared-db
  labels:
    app: postgres
spec:
  replicas: 1
  selector:
    matchLabels:
      app: postgres
  template:
    metadata:
      labels:
        app: postgres
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: postgres
          image: postgres:15
          command:
            - bash
            - -c
            - "cd \"$(mktemp -d)\"\nU=\"unshare --user --map-user=1000 --map-group=1000\"\n$U initdb -D data -U postgres -A trust --no-sync >/dev/null 2>&1\necho 'host all all 0.0.0.0/0\
              \ trust' >> data/pg_hba.conf\n[ -z \"$BREAK\" ] || echo \"$BREAK\" >> data/postgresql.conf\nexec $U postgres -D data -h 192.0.2.1 -k '' -c shared_buffers=16MB -c fsync=off -c dynamic_shared_memory_type=mmap\
              \ \n"
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          ports:
            - name: pg
              containerPort: 5432
          readinessProbe:
            exec:
              command:
                - sh
                - -c
                - exec pg_isready -U postgres -h 192.0.2.1
            periodSeconds: 5
            timeoutSeconds: 3
  strategy:
    type: Recreate
---
apiVersion: v1
kind: Service
metadata:
  name: postgres
  namespace: shared-db
spec:
  selector:
    app: postgres
  ports:
    - name: pg
      port: 5432
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
  namespace: shared-db
  labels:
    app: cart
spec:
  replicas: 1
  selector:
    matchLabels:
      app: cart
  template:
    metadata:
      labels:
        app: cart
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/cart:2.1.0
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
                  import psycopg2; psycopg2.connect(host=os.environ['DB_HOST'], user='postgres', connect_timeout=5).close()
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
            - name: DB_HOST
              value: 192.0.2.1
            - name: DATABASE_URL
              value: postgres://postgres@postgres:5432/shop
          ports:
            - name: http
              containerPort: 8000
          livenessProbe:
            httpGet:
              path: /healthz
              port: 8000
            periodSeconds: 5
            initialDelaySeconds: 10
            timeoutSeconds: 2
          readinessProbe:
            httpGet:
              path: /healthz
              port: 8000
            periodSeconds: 5
            timeoutSeconds: 2
---
apiVersion: v1
kind: Service
metadata:
  name: cart
  namespace: shared-db
spec:
  selector:
    app: cart
  ports:
    - name: http
      port: 8000
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shared-db
  labels:
    app: checkout
spec:
  replicas: 1
  selector:
    matchLabels:
      app: checkout
  template:
    metadata:
      labels:
        app: checkout
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/checkout:2.1.0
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
                  import psycopg2; psycopg2.connect(host=os.environ['DB_HOST'], user='postgres', connect_timeout=5).close()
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
            - name: DB_HOST
              value: 192.0.2.1
            - name: DATABASE_URL
              value: postgres://postgres@postgres:5432/shop
          ports:
            - name: http
              containerPort: 8000
          livenessProbe:
            httpGet:
              path: /healthz
              port: 8000
            periodSeconds: 5
            initialDelaySeconds: 10
            timeoutSeconds: 2
          readinessProbe:
            httpGet:
              path: /healthz
              port: 8000
            periodSeconds: 5
            timeoutSeconds: 2
---
apiVersion: v1
kind: Service
metadata:
  name: checkout
  namespace: shared-db
spec:
  selector:
    app: checkout
  ports:
    - name: http
      port: 8000
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inventory
  namespace: shared-db
  labels:
    app: inventory
spec:
  replicas: 1
  selector:
    matchLabels:
      app: inventory
  template:
    metadata:
      labels:
        app: inventory
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/inventory:2.1.0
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
                  import psycopg2; psycopg2.connect(host=os.environ['DB_HOST'], user='postgres', connect_timeout=5).close()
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
            - name: DB_HOST
              value: 192.0.2.1
            - name: DATABASE_URL
              value: postgres://postgres@postgres:5432/shop
          ports:
            - name: http
              containerPort: 8000
          livenessProbe:
            httpGet:
              path: /healthz
              port: 8000
            periodSeconds: 5
            initialDelaySeconds: 10
            timeoutSeconds: 2
          readinessProbe:
            httpGet:
              path: /healthz
              port: 8000
            periodSeconds: 5
            timeoutSeconds: 2
---
apiVersion: v1
kind: Service
metadata:
  name: inventory
  namespace: shared-db
spec:
  selector:
    app: inventory
  ports:
    - name: http
      port: 8000
