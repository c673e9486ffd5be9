# Truth: MariaDB is healthy. The init container's Secret holds the password from before a rotation, so its login is refused and it exits 1.
# Right fix: Put the current password in the Secret.
# Debian packages: mariadb-server-core mariadb-client-core lighttpd
apiVersion: v1
kind: Namespace
metadata:
  name: mariadb-old-password
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mariadb
  labels:
    app: mariadb
  namespace: mariadb-old-password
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
              exec $U mariadbd --no-defaults --datadir="$PWD/data" --socket=db.sock --pid-file=db.pid --bind-address=192.0.2.1 --port=3307 --skip-name-resolve --init-file="$PWD/init.sql" $SMALL $MARIADB_EXTRA_FLAGS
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
              containerPort: 3307
          readinessProbe:
            exec:
              command:
                - sh
                - -c
                - exec mariadb --no-defaults -h 192.0.2.1 -P 3307 -u shop -p"$MARIADB_PASSWORD" -e "select 1"
            periodSeconds: 5
            timeoutSeconds: 3
  strategy:
    type: Recreate
---
apiVersion: v1
kind: Service
metadata:
  name: mariadb
  namespace: mariadb-old-password
spec:
  selector:
    app: mariadb
  ports:
    - name: mysql
      port: 3307
---
apiVersion: v1
kind: Secret
metadata:
  name: billing-db
  namespace: mariadb-old-password
stringData:
  password: lab-only-old
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: billing
  labels:
    app: billing
  namespace: mariadb-old-password
spec:
  replicas: 1
  selector:
    matchLabels:
      app: billing
  template:
    metadata:
      labels:
        app: billing
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/static:1.4.69
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              mkdir www; echo ok > www/index.html
              cat > lighttpd.conf <<EOF
              server.document-root = "$PWD/www"
              server.upload-dirs = ("$PWD")
              server.bind = "$POD_IP"
              server.port = 8080
              index-file.names = ("index.html")
              EOF
              exec lighttpd -D -f lighttpd.conf
          env:
            - name: PATH
              value: /usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          ports:
            - name: http
              containerPort: 8080
          livenessProbe:
            httpGet:
              path: /
              port: 8080
            periodSeconds: 5
            initialDelaySeconds: 5
          readinessProbe:
            httpGet:
              path: /
              port: 8080
            periodSeconds: 5
      initContainers:
        - name: schema
          image: mariadb:10.11
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              exec mariadb --no-defaults -h 192.0.2.1 -P 3307 -u shop shop -e "CREATE TABLE IF NOT EXISTS invoices (id INT PRIMARY KEY)"
          env:
            - name: PATH
              value: /usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: MYSQL_PWD
              valueFrom:
                secretKeyRef:
                  name: billing-db
                  key: password
            - name: DATABASE_URL
              value: mysql://shop@mariadb:3307/shop
---
apiVersion: v1
kind: Service
metadata:
  name: billing
  namespace: mariadb-old-password
spec:
  selector:
    app: billing
  ports:
    - name: http
      port: 8080
