# Truth: HAProxy is healthy and ready. Its health frontend moved to 8404, but the liveness probe still calls 1042, where nothing listens. Both replicas restart.
# Right fix: Point the liveness probe at port 8404 (health).
# Debian packages: haproxy
apiVersion: v1
kind: Namespace
metadata:
  name: haproxy-old-port
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: lb
  labels:
    app: lb
  namespace: haproxy-old-port
spec:
  replicas: 2
  selector:
    matchLabels:
      app: lb
  template:
    metadata:
      labels:
        app: lb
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
                log stdout format raw local0
              defaults
                mode http
                log global
                option httplog
                timeout connect 5s
                timeout client 30s
                timeout server 30s
              frontend public
                bind $POD_IP:8080
                http-request return status 200
              frontend health
                bind $POD_IP:8404
                monitor-uri /healthz
              EOF
              exec haproxy -W -db -f haproxy.cfg
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          ports:
            - name: http
              containerPort: 8080
            - name: health
              containerPort: 8404
          livenessProbe:
            httpGet:
              path: /healthz
              port: 1042
            periodSeconds: 5
            initialDelaySeconds: 10
          readinessProbe:
            httpGet:
              path: /healthz
              port: health
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: lb
  namespace: haproxy-old-port
spec:
  selector:
    app: lb
  ports:
    - name: http
      port: 8080
    - name: health
      port: 8404
