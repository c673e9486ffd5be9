apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "probedeck.metadata" . | nindent 2 }}
{{- if .Values.rbac.create }}
{{- $name := include "probedeck.wideName" . }}
{{- range .Values.namespaces }}
{{- include "probedeck.grant" (dict "root" $ "name" $name "namespace" . "rules" "probedeck.namespacedRules") }}
{{- else }}
{{- include "probedeck.grant" (dict "root" $ "name" $name "rules" "probedeck.clusterRules") }}
{{- end }}
{{- if .Values.impersonation.enabled }}
{{- include "probedeck.grant" (dict "root" $ "name" (print $name ":impersonate") "rules" "probedeck.impersonationRules") }}
{{- end }}
{{- end }}
