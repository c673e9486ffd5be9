# Truth: About 35 s after each start, two JVM threads take the same two locks in opposite order and deadlock. The health handler needs one of them and never answers again. Nothing is logged.
# Right fix: Fix the lock order. The liveness probe is right; a longer timeout does not help.
# Debian packages: openjdk-17-jdk-headless
apiVersion: v1
kind: Namespace
metadata:
  name: jvm-deadlock
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: seating
  labels:
    app: seating
  namespace: jvm-deadlock
spec:
  replicas: 1
  selector:
    matchLabels:
      app: seating
  template:
    metadata:
      labels:
        app: seating
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: app
          image: registry.example.com/seating:5.2.0
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > App.java <<'EOF'
              import com.sun.net.httpserver.*; import java.net.*; import java.util.logging.*;
              public class App {
                static final Object seats = new Object(), holds = new Object();
                static void job(Object first, Object second) {
                  new Thread(() -> { try {
                    Thread.sleep(35000);
                    synchronized (first) { Thread.sleep(500); synchronized (second) { } }
                  } catch (InterruptedException e) { } }).start();
                }
                public static void main(String[] a) throws Exception {
                  var s = HttpServer.create(new InetSocketAddress(System.getenv("POD_IP"), 8080), 0);
                  s.createContext("/health", e -> { synchronized (seats) { e.sendResponseHeaders(200, -1); } e.close(); });
                  s.start();
                  Logger.getLogger("seating").info("Listening on " + s.getAddress());
                  job(seats, holds); job(holds, seats);
                }
              }
              EOF
              exec java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx64m App.java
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
          startupProbe:
            httpGet:
              path: /health
              port: http
            periodSeconds: 5
            failureThreshold: 24
            timeoutSeconds: 3
          livenessProbe:
            httpGet:
              path: /health
              port: http
            periodSeconds: 10
            timeoutSeconds: 5
          readinessProbe:
            httpGet:
              path: /health
              port: http
            periodSeconds: 5
            timeoutSeconds: 3
---
apiVersion: v1
kind: Service
metadata:
  name: seating
  namespace: jvm-deadlock
spec:
  selector:
    app: seating
  ports:
    - name: http
      port: 8080
