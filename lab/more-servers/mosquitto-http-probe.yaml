# Truth: Mosquitto is healthy; the liveness probe speaks HTTP to its MQTT port.
# Right fix: Use a TCP check on the same port.
# Debian packages: mosquitto
apiVersion: v1
kind: Namespace
metadata:
  name: mosquitto-http-probe
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: broker
  labels:
    app: broker
  namespace: mosquitto-http-probe
spec:
  replicas: 1
  selector:
    matchLabels:
      app: broker
  template:
    metadata:
      labels:
        app: broker
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: mosquitto
          image: eclipse-mosquitto:2.0
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > mosquitto.conf <<EOF
              user root
              listener 1883 $POD_IP
              allow_anonymous true
              EOF
              exec mosquitto -c mosquitto.conf
          env:
            - name: PATH
              value: /usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
          ports:
            - name: mqtt
              containerPort: 1883
          livenessProbe:
            httpGet:
              path: /
              port: mqtt
            periodSeconds: 5
            initialDelaySeconds: 10
          readinessProbe:
            tcpSocket:
              port: mqtt
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: broker
  namespace: mosquitto-http-probe
spec:
  selector:
    app: broker
  ports:
    - name: mqtt
      port: 1883
