apiVersion: v1
kind: Service
metadata:
  {{- include "probedeck.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "probedeck.selector" . | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: http
