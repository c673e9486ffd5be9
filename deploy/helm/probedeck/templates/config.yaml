{{- $config := deepCopy .Values.config }}
{{- with .Values.url }}
  {{- $_ := set $config "url" . }}
{{- end }}
{{- with .Values.signIn }}
  {{- $_ := set $config "signIn" . }}
{{- end -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "probedeck.metadata" . | nindent 2 }}
data:
  config.yaml: |
    {{- toYaml $config | nindent 4 }}
