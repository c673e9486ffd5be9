# Truth: A new setting makes MariaDB outgrow its 192Mi limit at start, and it is OOMKilled; two PHP apps whose probes query it restart. One incident.
# Right fix: Roll back mariadb or raise its limit; take the database out of the liveness probes.
# Debian packages: mariadb-server-core mariadb-client-core php-cli php-mysql
# Steps: when all are ready: kubectl -n mariadb-down set env deploy/mariadb "MARIADB_EXTRA_FLAGS=--performance-schema=ON --performance-schema-events-statements-history-long-size=200000"
apiVersion: v1
kind: Namespace
metadata:
  name: mariadb-down
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mariadb
  labels:
    app: mariadb
  namespace: mariadb-down
spec:
  replicas: 1
  selector:
    matchLabels:
      app: mariadb
  template:
    metadata:
      labels:
        app: mariadb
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
              CREATE DATABASE shop;
              CREATE USER shop@'%' IDENTIFIED BY '$MARIADB_PASSWORD';
              GRANT ALL ON shop.* TO shop@'%';
              EOF
              exec $U mariadbd --no-defaults --datadir="$PWD/data" --socket=db.sock --pid-file=db.pid --bind-address=192.0.2.1 --port=3306 --skip-name-resolve --init-file="$PWD/init.sql" $SMALL $MARIADB_EXTRA_FLAGS
          env:
            - name: PATH
              value: /usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: MARIADB_PASSWORD
              value: lab-only
          ports:
            - name: mysql
              containerPort: 3306
          readinessProbe:
            exec:
              command:
                - sh
                - -c
                - exec mariadb --no-defaults -h 192.0.2.1 -P 3306 -u shop -p"$MARIADB_PASSWORD" -e "select 1"
            periodSeconds: 5
            timeoutSeconds: 3
          resources:
            limits:
              memory: 192Mi
  strategy:
    type: Recreate
---
apiVersion: v1
kind: Service
metadata:
  name: mariadb
  namespace: mariadb-down
spec:
  selector:
    app: mariadb
  ports:
    - name: mysql
      port: 3306
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
  labels:
    app: orders
  namespace: mariadb-down
spec:
  replicas: 1
  selector:
    matchLabels:
      app: orders
  template:
    metadata:
      labels:
        app: orders
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/orders:4.0.2
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > index.php <<'EOF'
              <?php
              $db = new PDO('mysql:host=' . getenv('DB_ADDRESS') . ';port=3306;dbname=shop', 'shop', getenv('DB_PASSWORD'), [PDO::ATTR_TIMEOUT => 1]);
              print $db->query('SELECT 1')->fetchColumn();
              EOF
              exec php -S $POD_IP:8000 index.php
          env:
            - name: PATH
              value: /usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: DB_ADDRESS
              value: 192.0.2.1
            - name: DB_PASSWORD
              value: lab-only
            - name: DB_HOST
              value: mariadb.mariadb-down.svc.cluster.local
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
  name: orders
  namespace: mariadb-down
spec:
  selector:
    app: orders
  ports:
    - name: http
      port: 8000
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: returns
  labels:
    app: returns
  namespace: mariadb-down
spec:
  replicas: 1
  selector:
    matchLabels:
      app: returns
  template:
    metadata:
      labels:
        app: returns
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/returns:4.0.2
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > index.php <<'EOF'
              <?php
              $db = new PDO('mysql:host=' . getenv('DB_ADDRESS') . ';port=3306;dbname=shop', 'shop', getenv('DB_PASSWORD'), [PDO::ATTR_TIMEOUT => 1]);
              print $db->query('SELECT 1')->fetchColumn();
              EOF
              exec php -S $POD_IP:8000 index.php
          env:
            - name: PATH
              value: /usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: DB_ADDRESS
              value: 192.0.2.1
            - name: DB_PASSWORD
              value: lab-only
            - name: DB_HOST
              value: mariadb.mariadb-down.svc.cluster.local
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
  name: returns
  namespace: mariadb-down
spec:
  selector:
    app: returns
  ports:
    - name: http
      port: 8000
