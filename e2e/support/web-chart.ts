const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-web
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: { app: {{ .Release.Name }} }
  template:
    metadata:
      labels: { app: {{ .Release.Name }} }
    spec:
      terminationGracePeriodSeconds: 1
      containers:
        - name: app
          image: lab.invalid/app:1
          ports: [{ name: http, containerPort: 8080 }]
          env:
            {{- range $name, $value := .Values.env }}
            - { name: {{ $name }}, value: {{ quote $value }} }
            {{- end }}
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            initialDelaySeconds: 5
            periodSeconds: {{ .Values.probes.liveness.every }}
            timeoutSeconds: {{ .Values.probes.liveness.wait }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
`;

const VALUES = `replicas: 0
probes:
  liveness:
    every: 3
    wait: 1 # seconds
env:
  MODE: not-for-any-page
resources:
  limits:
    memory: 128Mi
`;

/** The files of a chart of the lab's app, whose keys follow no convention. Its Deployment is RELEASE-web. */
export function webChart(folder: string): Record<string, string> {
  return {
    [`${folder}/Chart.yaml`]: 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
    [`${folder}/values.yaml`]: VALUES,
    [`${folder}/templates/deployment.yaml`]: DEPLOYMENT,
  };
}
