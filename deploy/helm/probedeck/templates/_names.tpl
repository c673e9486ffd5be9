{{- define "probedeck.name" -}}
{{- ternary .Release.Name (printf "%s-probedeck" .Release.Name) (contains "probedeck" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end }}

{{/* For objects outside the release's namespace, where two releases with the same name would collide. */}}
{{- define "probedeck.wideName" -}}
{{- printf "%s:%s" .Release.Namespace (include "probedeck.name" .) -}}
{{- end }}

{{- define "probedeck.secretName" -}}
{{- .Values.existingSecret | default (printf "%s-token" (include "probedeck.name" .)) -}}
{{- end }}

{{- define "probedeck.prefix" -}}
{{- dig "prefix" "probedeck:" .Values.signIn -}}
{{- end }}

{{- define "probedeck.selector" -}}
app.kubernetes.io/name: probedeck
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "probedeck.labels" -}}
{{ include "probedeck.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{- define "probedeck.metadata" -}}
name: {{ include "probedeck.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "probedeck.labels" . | nindent 2 }}
{{- end }}
