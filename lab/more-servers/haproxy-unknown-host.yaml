# Truth: HAProxy names a backend host that does not resolve, and exits 1 at start.
# Right fix: Correct the host name, or add init-addr last,libc,none with a resolvers section.
# Debian packages: haproxy
apiVersion: v1
kind: Namespace
metadata:
  name: haproxy-unknown-host
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: router
  labels:
    app: router
  namespace: haproxy-unknown-host
spec:
  replicas: 1
  selector:
    matchLabels:
      app: router
  template:
    metadata:
      labels:
        app: router
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: haproxy
          image: haproxy:2.6
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > haproxy.cfg <<EOF
              global
                maxconn 100
                nbthread 1
              defaults
                mode http
                timeout connect 2s
                timeout client 30s
                timeout server 30s
              frontend public
                bind $POD_IP:8080
                monitor-uri /healthz
                default_backend orders
              backend orders
                server orders orders-api.commerce.svc.cluster.local:8000 check
              EOF
              exec haproxy -W -db -f haproxy.cfg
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
              path: /healthz
              port: 8080
            periodSeconds: 5
          readinessProbe:
            httpGet:
              path: /healthz
              port: 8080
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: router
  namespace: haproxy-unknown-host
spec:
  selector:
    app: router
  ports:
    - name: http
      port: 8080
