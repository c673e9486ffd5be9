{{- define "probedeck.rulesFor" -}}
{{- range $group, $resources := .resources }}
- apiGroups: [{{ $group | quote }}]
  resources: {{ toJson $resources }}
  verbs: {{ toJson $.verbs }}
{{- end }}
{{- end }}

{{/* What the service account may do in each namespace that it shows. */}}
{{- define "probedeck.namespacedRules" -}}
{{- $known := .Files.Get "resources.yaml" | fromYaml }}
{{- $holders := list $known.holders .Values.rbac.extraOwners }}
{{- $verbs := list "get" "list" "watch" }}
{{- include "probedeck.rulesFor" (dict "resources" $known.others "verbs" $verbs) }}
{{- $writes := and .Values.writes.enabled (not .Values.signIn) }}
{{- range $holders }}
{{- include "probedeck.rulesFor" (dict "resources" . "verbs" (ternary (append $verbs "patch") $verbs $writes)) }}
{{- end }}
# To detect whether GitOps will revert a change.
- apiGroups: [argoproj.io]
  resources: [applications]
  verbs: [get, list]
- apiGroups: [kustomize.toolkit.fluxcd.io]
  resources: [kustomizations]
  verbs: [get]
- apiGroups: [helm.toolkit.fluxcd.io]
  resources: [helmreleases]
  verbs: [get]
{{- if $writes }}
# To check a change of requests and limits before it is made.
- apiGroups: [""]
  resources: [limitranges, resourcequotas]
  verbs: [list]
- apiGroups: [autoscaling.k8s.io]
  resources: [verticalpodautoscalers]
  verbs: [list]
{{- end }}
{{- if .Values.signIn }}
- apiGroups: [authorization.k8s.io]
  resources: [localsubjectaccessreviews]
  verbs: [create]
{{- end }}
{{- if .Values.rbac.logs }}
- apiGroups: [""]
  resources: [pods/log]
  verbs: [get]
{{- end }}
{{- if $writes }}
- apiGroups: [""]
  resources: [events]
  verbs: [create]
{{- end }}
{{- if .Values.writes.probeTests }}
- apiGroups: [""]
  resources: [pods/proxy]
  verbs: [get]
{{- end }}
{{- if .Values.writes.portForwardTests }}
- apiGroups: [""]
  resources: [pods/portforward]
  verbs: [get, create]
{{- end }}
{{- if .Values.writes.execTests }}
- apiGroups: [""]
  resources: [pods/exec]
  verbs: [get, create]
{{- end }}
{{- if .Values.writes.freeStalls }}
- apiGroups: [""]
  resources: [pods]
  verbs: [delete]
- apiGroups: [""]
  resources: [pods/eviction]
  verbs: [create]
{{- end }}
{{- end }}

{{- define "probedeck.clusterRules" -}}
{{- include "probedeck.namespacedRules" . }}
- apiGroups: [""]
  resources: [nodes]
  verbs: [list, watch]
# Its UID identifies this cluster in the history.
- apiGroups: [""]
  resources: [namespaces]
  resourceNames: [kube-system]
  verbs: [get]
{{- if .Values.signIn }}
- apiGroups: [authorization.k8s.io]
  resources: [subjectaccessreviews]
  verbs: [create]
{{- end }}
{{- end }}

{{/* A rule with no resourceNames covers every name, so an empty list must make no rule. */}}
{{- define "probedeck.impersonationRules" -}}
{{- $prefix := include "probedeck.prefix" . }}
{{- range $resource, $names := pick .Values.impersonation "users" "groups" }}
{{- if or $names $.Values.impersonation.unrestricted }}
- apiGroups: [""]
  resources: [{{ $resource }}]
  verbs: [impersonate]
  {{- with $names }}
  resourceNames:
    {{- range . }}
    - {{ print $prefix . | toJson }}
    {{- end }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}

{{/* A role, and its binding to the service account: in .namespace, or else for the cluster. */}}
{{- define "probedeck.grant" }}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- range $binding := list false true }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}{{ if $binding }}Binding{{ end }}
metadata:
  name: {{ $.name | quote }}
  {{- with $.namespace }}
  namespace: {{ quote . }}
  {{- end }}
  labels:
    {{- include "probedeck.labels" $.root | nindent 4 }}
{{- if $binding }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ $.name | quote }}
subjects:
  - kind: ServiceAccount
    name: {{ include "probedeck.name" $.root }}
    namespace: {{ $.root.Release.Namespace | quote }}
{{- else }}
rules:
  {{- include $.rules $.root | trim | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}
