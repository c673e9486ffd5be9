# Truth: PostgreSQL replays WAL from a slow archive for about 70 s and rejects connections meanwhile. Its startup probe allows 40 s, so it is killed and begins again, for ever.
# Right fix: Raise the startup probe's failureThreshold.
# Debian packages: postgresql
apiVersion: v1
kind: Namespace
metadata:
  name: postgres-replay
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: warehouse
  labels:
    app: warehouse
  namespace: postgres-replay
spec:
  replicas: 1
  selector:
    matchLabels:
      app: warehouse
  template:
    metadata:
      labels:
        app: warehouse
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
              # A backup and its WAL archive. Each fetch from the archive takes 4 s.
              mkdir archive
              cp -a data primary
              $U pg_ctl -D primary -w -l primary.log -o "-h $POD_IP -p 5499 -c archive_mode=on -c archive_command='cp %p $PWD/archive/%f'" start >/dev/null
              for i in {1..16}; do echo "CREATE TABLE t$i (id int); SELECT pg_switch_wal();"; done | psql -q -h $POD_IP -p 5499 -U postgres >/dev/null
              $U pg_ctl -D primary -w stop >/dev/null
              rm -rf primary
              touch data/recovery.signal
              exec $U postgres -D data -h $POD_IP -c hot_standby=off -c "restore_command=test -f $PWD/archive/%f && sleep 4 && cp $PWD/archive/%f %p"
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
          startupProbe:
            exec:
              command:
                - sh
                - -c
                - exec pg_isready -U postgres -h $POD_IP
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 8
          livenessProbe:
            exec:
              command:
                - sh
                - -c
                - exec pg_isready -U postgres -h $POD_IP
            periodSeconds: 10
            timeoutSeconds: 3
          readinessProbe:
            exec:
              command:
                - sh
                - -c
                - exec pg_isready -U postgres -h $POD_IP
            periodSeconds: 5
            timeoutSeconds: 3
  serviceName: warehouse
---
apiVersion: v1
kind: Service
metadata:
  name: warehouse
  namespace: postgres-replay
spec:
  selector:
    app: warehouse
  ports:
    - name: pg
      port: 5432
