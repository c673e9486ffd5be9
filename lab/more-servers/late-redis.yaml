# Truth: Redis comes up 35 s late. Until then the Ruby app is refused at boot and exits 1, a few times; then it runs for good. Nothing is wrong now.
# Right fix: None now. Retry the connection at boot.
# Debian packages: redis-server puma ruby-redis
apiVersion: v1
kind: Namespace
metadata:
  name: late-redis
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: jobs-redis
  labels:
    app: jobs-redis
  namespace: late-redis
spec:
  replicas: 1
  selector:
    matchLabels:
      app: jobs-redis
  template:
    metadata:
      labels:
        app: jobs-redis
    spec:
      terminationGracePeriodSeconds: 5
      initContainers:
        - name: restore
          image: busybox:1.36
          command:
            - sleep
            - '35'
      containers:
        - name: redis
          image: redis:7.0
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              exec redis-server --bind 192.0.2.1 --port 6391 --protected-mode no --save ''
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          ports:
            - name: redis
              containerPort: 6391
          readinessProbe:
            exec:
              command:
                - sh
                - -c
                - redis-cli -h 192.0.2.1 -p 6391 ping
            periodSeconds: 5
            timeoutSeconds: 3
---
apiVersion: v1
kind: Service
metadata:
  name: jobs-redis
  namespace: late-redis
spec:
  selector:
    app: jobs-redis
  ports:
    - name: redis
      port: 6391
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: scheduler
  labels:
    app: scheduler
  namespace: late-redis
spec:
  replicas: 1
  selector:
    matchLabels:
      app: scheduler
  template:
    metadata:
      labels:
        app: scheduler
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/scheduler:6.5.1
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > config.ru <<'EOF'
              require 'redis'
              Redis.new(host: ENV['REDIS_ADDRESS'], port: 6391).set('scheduler:booted', Time.now.to_i)
              run ->(env) { [200, { 'content-type' => 'text/plain' }, ['ok']] }
              EOF
              exec puma -e production -t 1:2 -b tcp://$POD_IP:3000
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: REDIS_ADDRESS
              value: 192.0.2.1
            - name: REDIS_URL
              value: redis://jobs-redis:6391/0
          ports:
            - name: http
              containerPort: 3000
          livenessProbe:
            httpGet:
              path: /up
              port: 3000
            periodSeconds: 5
            initialDelaySeconds: 15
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
  name: scheduler
  namespace: late-redis
spec:
  selector:
    app: scheduler
  ports:
    - name: http
      port: 3000
