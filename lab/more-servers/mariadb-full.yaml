# Truth: MariaDB is healthy, but allows 10 connections. The worker opens a pool of 20 at boot, is refused with error 1040 and exits 255.
# Right fix: Shrink the pool, or raise max_connections.
# Debian packages: mariadb-server-core mariadb-client-core php-cli php-mysql
apiVersion: v1
kind: Namespace
metadata:
  name: mariadb-full
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: crm-db
  labels:
    app: crm-db
  namespace: mariadb-full
spec:
  replicas: 1
  selector:
    matchLabels:
      app: crm-db
  template:
    metadata:
      labels:
        app: crm-db
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: mariadb
          image: mariadb:10.11
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              mkdir data
              SMALL="--innodb-buffer-pool-size=16M --innodb-log-file-size=4M --key-buffer-size=1M --aria-pagecache-buffer-size=2M --innodb-use-native-aio=0 --tmpdir=$PWD"
              U="unshare --user --map-user=999 --map-group=999"
              $U mariadb-install-db --no-defaults --datadir="$PWD/data" --skip-test-db --skip-name-resolve $SMALL >/dev/null 2>&1
              cat > init.sql <<EOF
              CREATE DATABASE crm;
              CREATE USER crm@'%' IDENTIFIED BY '$MARIADB_PASSWORD';
              GRANT ALL ON crm.* TO crm@'%';
              EOF
              exec $U mariadbd --no-defaults --datadir="$PWD/data" --socket=db.sock --pid-file=db.pid --bind-address=192.0.2.1 --port=3312 --skip-name-resolve --max-connections=10 --init-file="$PWD/init.sql" $SMALL
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: MARIADB_PASSWORD
              value: lab-only
          ports:
            - name: mysql
              containerPort: 3312
          readinessProbe:
            exec:
              command:
                - sh
                - -c
                - exec mariadb --no-defaults -h 192.0.2.1 -P 3312 -u crm -p"$MARIADB_PASSWORD" -e "select 1"
            periodSeconds: 5
            timeoutSeconds: 3
  serviceName: crm-db
---
apiVersion: v1
kind: Service
metadata:
  name: crm-db
  namespace: mariadb-full
spec:
  selector:
    app: crm-db
  ports:
    - name: mysql
      port: 3312
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: importer
  labels:
    app: importer
  namespace: mariadb-full
spec:
  replicas: 1
  selector:
    matchLabels:
      app: importer
  template:
    metadata:
      labels:
        app: importer
    spec:
      terminationGracePeriodSeconds: 5
      initContainers:
        - name: wait-for-db
          image: mariadb:10.11
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              until mariadb --no-defaults -h 192.0.2.1 -P 3312 -u crm -p"$DB_PASSWORD" -e "select 1" >/dev/null 2>&1; do sleep 2; done
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: DB_PASSWORD
              value: lab-only
      containers:
        - name: worker
          image: registry.example.com/importer:2.0.0
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > worker.php <<'EOF'
              <?php
              $pool = [];
              while (count($pool) < (int) getenv('POOL_SIZE')) $pool[] = new mysqli(getenv('DB_ADDRESS'), 'crm', getenv('DB_PASSWORD'), 'crm', 3312);
              while (true) { $pool[0]->query('SELECT 1'); sleep(5); }
              EOF
              exec php worker.php
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: DB_ADDRESS
              value: 192.0.2.1
            - name: DB_HOST
              value: crm-db
            - name: DB_PASSWORD
              value: lab-only
            - name: POOL_SIZE
              value: '20'
