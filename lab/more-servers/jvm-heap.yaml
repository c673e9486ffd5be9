# Truth: An unbounded cache fills the 48 MB JVM heap in about 35 s, and ExitOnOutOfMemoryError ends the JVM with exit 3. The 512Mi container limit is never reached.
# Right fix: Bound the cache, or raise -Xmx. Raising the container's limit does not help.
# Debian packages: openjdk-17-jdk-headless
apiVersion: v1
kind: Namespace
metadata:
  name: jvm-heap
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: recommender
  labels:
    app: recommender
  namespace: jvm-heap
spec:
  replicas: 1
  selector:
    matchLabels:
      app: recommender
  template:
    metadata:
      labels:
        app: recommender
    spec:
      terminationGracePeriodSeconds: 5
      containers:
        - name: app
          image: registry.example.com/recommender:9.0.4
          command:
            - bash
            - -c
            - |
              cd "$(mktemp -d -p "${LAB_TLS:-/tmp}")"
              cat > App.java <<'EOF'
              import com.sun.net.httpserver.*; import java.net.*; import java.util.*; import java.util.logging.*;
              public class App {
                static final Map<Integer, byte[]> cache = new HashMap<>();
                public static void main(String[] a) throws Exception {
                  var s = HttpServer.create(new InetSocketAddress(System.getenv("POD_IP"), 8080), 0);
                  s.createContext("/health", e -> { e.sendResponseHeaders(200, -1); e.close(); });
                  s.start();
                  Logger.getLogger("recommender").info("Listening on " + s.getAddress());
                  for (int user = 0; ; user++) { cache.put(user, new byte[600_000]); Thread.sleep(500); }
                }
              }
              EOF
              exec java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC App.java
          env:
            - name: PATH
              value: /usr/lib/postgresql/15/bin:/usr/sbin:/usr/bin:/bin
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: JAVA_TOOL_OPTIONS
              value: -Xmx48m -XX:+ExitOnOutOfMemoryError
          ports:
            - name: http
              containerPort: 8080
          resources:
            requests:
              memory: 128Mi
            limits:
              memory: 512Mi
          startupProbe:
            httpGet:
              path: /health
              port: 8080
            periodSeconds: 5
            failureThreshold: 24
          livenessProbe:
            httpGet:
              path: /health
              port: 8080
            periodSeconds: 10
            timeoutSeconds: 3
          readinessProbe:
            httpGet:
              path: /health
              port: 8080
            periodSeconds: 5
            timeoutSeconds: 3
---
apiVersion: v1
kind: Service
metadata:
  name: recommender
  namespace: jvm-heap
spec:
  selector:
    app: recommender
  ports:
    - name: http
      port: 8080
