# Truth: Puma is healthy but listens on 127.0.0.1 only, so the kubelet's calls to the pod's address are refused.
# Right fix: Bind Puma to 0.0.0.0.
# Debian packages: puma
apiVersion: v1
kind: Namespace
metadata:
  name: puma-localhost
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: profiles
  labels:
    app: profiles
  namespace: puma-localhost
spec:
  replicas: 1
  selector:
    matchLabels:
      app: profiles
  template:
    metadata:
      labels:
        app: profiles
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: web
          image: registry.example.com/profiles:7.1.0
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > config.ru <<'EOF'
              run ->(env) { [200, { 'content-type' => 'text/plain' }, ['ok']] }
              EOF
              cat > puma.rb <<'EOF'
              environment 'production'
              threads 1, 2
              bind 'tcp://127.0.0.1:3008'
              EOF
              exec puma -C puma.rb
          env:
            - name: PATH
              value: /usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          ports:
            - name: http
              containerPort: 3008
          livenessProbe:
            httpGet:
              path: /up
              port: 3008
            periodSeconds: 5
            initialDelaySeconds: 15
          readinessProbe:
            httpGet:
              path: /up
              port: 3008
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: profiles
  namespace: puma-localhost
spec:
  selector:
    app: profiles
  ports:
    - name: http
      port: 3008
