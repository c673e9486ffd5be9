{{- if not .Values.existingSecret }}
{{- $name := include "probedeck.secretName" . }}
{{- $former := lookup "v1" "Secret" .Release.Namespace $name -}}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "probedeck.labels" . | nindent 4 }}
data:
  PROBEDECK_TOKEN: {{ dig "data" "PROBEDECK_TOKEN" (randAlphaNum 40 | b64enc) $former | quote }}
{{- end }}
