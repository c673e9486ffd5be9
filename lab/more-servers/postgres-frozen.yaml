# Truth: PostgreSQL freezes 50 s after it starts (SIGSTOP stands in for a stalled disk): it accepts connections, answers none and never exits. A Puma app and a Flask app query it in their probes, time out and restart. One incident.
# Right fix: Restart or unfreeze ledger-db; take the database out of the liveness probes.
# Debian packages: postgresql puma ruby-pg gunicorn python3-flask python3-psycopg2
apiVersion: v1
kind: Namespace
metadata:
  name: postgres-frozen
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: ledger-db
  labels:
    app: ledger-db
  namespace: postgres-frozen
spec:
  replicas: 1
  selector:
    matchLabels:
      app: ledger-db
  template:
    metadata:
      labels:
        app: ledger-db
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: postgres
          image: postgres:15
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              U="unshare --user --map-user=65534 --map-group=65534"
              $U initdb -D data -U postgres -A trust --no-sync --wal-segsize=1 >/dev/null 2>&1
              cat > data/pg_hba.conf <<EOF
              host all all 0.0.0.0/0 trust
              EOF
              cat >> data/postgresql.conf <<'EOF'
              shared_buffers = 16MB
              fsync = off
              dynamic_shared_memory_type = mmap
              unix_socket_directories = ''
              EOF
              SELF=$BASHPID
              (sleep 50; kill -STOP $SELF) &
              exec $U postgres -D data -h 192.0.2.1 -p 5441
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          ports:
            - name: pg
              containerPort: 5441
          readinessProbe:
            exec:
              command:
                - sh
                - -c
                - exec pg_isready -U postgres -h 192.0.2.1 -p 5441 -t 2
            periodSeconds: 5
            timeoutSeconds: 4
  serviceName: ledger-db
---
apiVersion: v1
kind: Service
metadata:
  name: ledger-db
  namespace: postgres-frozen
spec:
  selector:
    app: ledger-db
  ports:
    - name: pg
      port: 5441
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: invoices
  labels:
    app: invoices
  namespace: postgres-frozen
spec:
  replicas: 1
  selector:
    matchLabels:
      app: invoices
  template:
    metadata:
      labels:
        app: invoices
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/invoices:3.8.1
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > config.ru <<'EOF'
              require 'pg'
              run lambda { |env|
                PG.connect(connect_timeout: 30) { |db| db.exec('SELECT 1') }
                [200, { 'content-type' => 'text/plain' }, ['ok']]
              }
              EOF
              exec puma -e production -t 1:5 -b tcp://$POD_IP:3000
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: PGHOST
              value: 192.0.2.1
            - name: PGPORT
              value: '5441'
            - name: PGUSER
              value: postgres
            - name: DATABASE_URL
              value: postgres://postgres@ledger-db:5441/postgres
          ports:
            - name: http
              containerPort: 3000
          startupProbe:
            httpGet:
              path: /up
              port: 3000
            periodSeconds: 5
            timeoutSeconds: 2
            failureThreshold: 12
          livenessProbe:
            httpGet:
              path: /up
              port: 3000
            periodSeconds: 5
            timeoutSeconds: 2
          readinessProbe:
            httpGet:
              path: /up
              port: 3000
            periodSeconds: 5
            timeoutSeconds: 2
---
apiVersion: v1
kind: Service
metadata:
  name: invoices
  namespace: postgres-frozen
spec:
  selector:
    app: invoices
  ports:
    - name: http
      port: 3000
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: payouts
  labels:
    app: payouts
  namespace: postgres-frozen
spec:
  replicas: 1
  selector:
    matchLabels:
      app: payouts
  template:
    metadata:
      labels:
        app: payouts
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/payouts:1.12.0
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > app.py <<'EOF'
              import flask, psycopg2
              app = flask.Flask('payouts')
              @app.get('/health')
              def health():
                  psycopg2.connect(connect_timeout=10).close()
                  return 'ok'
              EOF
              exec gunicorn --threads 4 -b $POD_IP:8000 app:app
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: PGHOST
              value: 192.0.2.1
            - name: PGPORT
              value: '5441'
            - name: PGUSER
              value: postgres
            - name: DATABASE_URL
              value: postgres://postgres@ledger-db:5441/postgres
          ports:
            - name: http
              containerPort: 8000
          startupProbe:
            httpGet:
              path: /health
              port: 8000
            periodSeconds: 5
            timeoutSeconds: 2
            failureThreshold: 12
          livenessProbe:
            httpGet:
              path: /health
              port: 8000
            periodSeconds: 5
            timeoutSeconds: 2
          readinessProbe:
            httpGet:
              path: /health
              port: 8000
            periodSeconds: 5
            timeoutSeconds: 2
---
apiVersion: v1
kind: Service
metadata:
  name: payouts
  namespace: postgres-frozen
spec:
  selector:
    app: payouts
  ports:
    - name: http
      port: 8000
