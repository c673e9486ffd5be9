{{- if and .Values.history.persistent (not .Values.history.existingClaim) -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "probedeck.metadata" . | nindent 2 }}
  annotations:
    # It holds the record of who changed what.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.history.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.history.size | quote }}
{{- end }}
