{{- if .Values.serviceMonitor.enabled -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "probedeck.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- merge (include "probedeck.labels" . | fromYaml) .Values.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "probedeck.selector" . | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      interval: {{ .Values.serviceMonitor.interval | quote }}
      # A series' namespace is that of the containers it counts, not Probedeck's own.
      honorLabels: true
      authorization:
        credentials:
          name: {{ include "probedeck.secretName" . | quote }}
          key: PROBEDECK_METRICS_TOKEN
{{- end }}
