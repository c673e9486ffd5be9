# Truth: The JVM needs about 50 s to start; liveness kills it at 20-25 s. Its log names a localhost database (a SQL proxy sidecar), which is no fault.
# Right fix: Add a startup probe.
# Debian packages: openjdk-17-jdk-headless
apiVersion: v1
kind: Namespace
metadata:
  name: jvm-slow-start
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: pricing
  namespace: jvm-slow-start
  labels:
    app: pricing
spec:
  replicas: 1
  selector:
    matchLabels:
      app: pricing
  template:
    metadata:
      labels:
        app: pricing
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: app
          image: eclipse-temurin:17-jre
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d)"
              cat > App.java <<'EOF'
              import com.sun.net.httpserver.*; import java.net.*; import java.util.*;
              public class App {
                static void log(String s) { System.out.println(java.time.Instant.now() + "  INFO 1 --- [main] " + s); }
                static void serve() throws Exception {
                  var s = HttpServer.create(new InetSocketAddress(System.getenv("POD_IP"), 8080), 0);
                  s.createContext("/actuator/health", e -> { e.sendResponseHeaders(200, -1); e.close(); }); s.start();
                  log("Started App on port 8080 (http)");
                }
                public static void main(String[] a) throws Exception { log("Starting App using Java 17"); log("HikariPool-1 - Starting... url=jdbc:postgresql://localhost:5432/pricing"); log("Flyway: migrating schema"); Thread.sleep(45000); serve(); }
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
          livenessProbe:
            httpGet:
              path: /actuator/health
              port: 8080
            periodSeconds: 5
            initialDelaySeconds: 10
          readinessProbe:
            httpGet:
              path: /actuator/health
              port: 8080
            periodSeconds: 5
---
apiVersion: v1
kind: Service
metadata:
  name: pricing
  namespace: jvm-slow-start
spec:
  selector:
    app: pricing
  ports:
    - name: http
      port: 8080
