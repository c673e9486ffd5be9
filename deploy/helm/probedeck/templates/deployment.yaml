{{- /* Each secret that these values can use, and whether they need it. */ -}}
{{- $secrets := dict "PROBEDECK_TOKEN" (empty .Values.signIn) "PROBEDECK_METRICS_TOKEN" .Values.serviceMonitor.enabled }}
{{- if hasKey .Values.signIn "oidc" }}
  {{- $_ := set $secrets "PROBEDECK_OIDC_CLIENT_SECRET" true }}
  {{- $_ := set $secrets "PROBEDECK_SESSION_SECRET" false }}
{{- else if .Values.signIn }}
  {{- $_ := set $secrets "PROBEDECK_PROXY_SECRET" true }}
{{- end }}
{{- $prometheus := include "probedeck.prometheus" . | fromJson }}
{{- if and $prometheus.url (not $prometheus.password) }}
  {{- $_ := set $secrets "PROBEDECK_PROMETHEUS_PASSWORD" false }}
  {{- $_ := set $secrets "PROBEDECK_PROMETHEUS_TOKEN" false }}
{{- end }}
{{- if hasKey .Values.config "webhook" }}
  {{- $_ := set $secrets "PROBEDECK_WEBHOOK_URL" true }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "probedeck.metadata" . | nindent 2 }}
spec:
  # History is one SQLite file, and sessions are in one process.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      {{- include "probedeck.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "probedeck.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- $checksum := include (print .Template.BasePath "/config.yaml") . | sha256sum }}
        {{- merge (dict "checksum/config" $checksum) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "probedeck.name" . }}
      # A Service named probedeck would set variables that start with PROBEDECK_.
      enableServiceLinks: false
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      {{- range $key, $value := pick .Values "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- if $value }}
      {{- dict $key $value | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      containers:
        - name: probedeck
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - {{ print "--host=" .Values.listenAddress | quote }}
            - --port=4466
            - --config=/etc/probedeck/config.yaml
            - --data-dir=/data/probedeck
            - --history-days={{ .Values.history.days }}
            - --log-format=json
            {{- if not .Values.writes.enabled }}
            - --read-only
            {{- end }}
            {{- range .Values.namespaces }}
            - --namespace={{ . }}
            {{- end }}
            {{- with .Values.label }}
            - {{ print "--label=" . | quote }}
            {{- end }}
            {{- with $prometheus.url }}
            - {{ print "--prometheus=" . | quote }}
            {{- end }}
            {{- with .Values.prometheusTenant }}
            - {{ print "--prometheus-tenant=" . | quote }}
            {{- end }}
            {{- with .Values.prometheusTokenFile }}
            - {{ print "--prometheus-token-file=" . | quote }}
            {{- end }}
            {{- if $prometheus.password }}
            - --prometheus-password-file=/etc/prometheus-login/password
            {{- end }}
            {{- if .Values.kubeconfigSecret }}
            - --kubeconfig=/etc/kubeconfig/config
            {{- end }}
          env:
            {{- range $name, $needed := $secrets }}
            - name: {{ $name }}
              valueFrom:
                secretKeyRef:
                  name: {{ include "probedeck.secretName" $ | quote }}
                  key: {{ $name }}
                  optional: {{ not $needed }}
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - name: http
              containerPort: 4466
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 36
          # It does not call the API server, and allows time for the first list of a large cluster.
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 15
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          lifecycle:
            # Requests still arrive until the pod is removed from the Service's endpoints.
            preStop:
              exec:
                command: [sleep, "3"]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - { name: config, mountPath: /etc/probedeck, readOnly: true }
            - { name: data, mountPath: /data }
            # SQLite's temporary files.
            - { name: tmp, mountPath: /tmp }
            {{- if .Values.kubeconfigSecret }}
            - { name: kubeconfig, mountPath: /etc/kubeconfig, readOnly: true }
            {{- end }}
            {{- if $prometheus.password }}
            - { name: prometheus-login, mountPath: /etc/prometheus-login, readOnly: true }
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          configMap:
            name: {{ include "probedeck.name" . }}
        - name: data
          {{- if .Values.history.persistent }}
          persistentVolumeClaim:
            claimName: {{ .Values.history.existingClaim | default (include "probedeck.name" .) | quote }}
          {{- else }}
          emptyDir: {}
          {{- end }}
        - name: tmp
          emptyDir: {}
        {{- with .Values.kubeconfigSecret }}
        - name: kubeconfig
          secret:
            secretName: {{ quote . }}
        {{- end }}
        {{- if $prometheus.password }}
        - name: prometheus-login
          secret:
            secretName: {{ include "probedeck.name" . }}-prometheus
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
