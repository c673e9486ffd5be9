{{- with (include "probedeck.prometheus" . | fromJson).password -}}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "probedeck.name" $ }}-prometheus
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "probedeck.labels" $ | nindent 4 }}
data:
  password: {{ b64enc . | quote }}
{{- end }}
