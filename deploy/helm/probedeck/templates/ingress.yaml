{{- if .Values.ingress.enabled }}
{{- $host := (urlParse .Values.url).hostname | lower -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "probedeck.metadata" . | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $host }}]
      {{- with .Values.ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "probedeck.name" . }}
                port:
                  name: http
{{- end }}
