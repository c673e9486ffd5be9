{{- /* What values.schema.json cannot say, or not in words that help. It renders nothing. */ -}}
{{- with .Values }}
{{- $prefix := include "probedeck.prefix" $ }}
{{- $named := concat .impersonation.users .impersonation.groups }}

{{- if and .url (not (regexMatch "^https://[^/?#@\\s]+/?$" .url)) }}
  {{- fail "url must be an https address with no path, such as https://probedeck.example.com." }}
{{- end }}
{{- if and .ingress.enabled (not .url) }}
  {{- fail "ingress.enabled needs url, which names its host." }}
{{- end }}
{{- if and (or .signIn .serviceMonitor.enabled (hasKey .config "webhook")) (not .existingSecret) }}
  {{- fail "signIn, serviceMonitor and config.webhook need existingSecret. docs/reference/helm-chart.md lists its keys." }}
{{- end }}
{{- if and (or .writes.probeTests .writes.freeStalls) (or .signIn (not .writes.enabled)) }}
  {{- fail "writes.probeTests and writes.freeStalls need writes.enabled, and no signIn: with that, each person's own rights decide." }}
{{- end }}
{{- if and .history.existingClaim (not .history.persistent) }}
  {{- fail "history.existingClaim needs history.persistent." }}
{{- end }}
{{- range $group, $_ := .rbac.extraOwners }}
  {{- if not (regexMatch "^[a-z0-9-]+(\\.[a-z0-9-]+)+$" $group) }}
    {{- fail (printf "rbac.extraOwners takes the API groups of custom resources, and %q is none." $group) }}
  {{- end }}
{{- end }}

{{- if .signIn }}
  {{- if eq (hasKey .signIn "oidc") (hasKey .signIn "proxy") }}
    {{- fail "signIn needs exactly one of oidc and proxy." }}
  {{- end }}
  {{- if and (hasKey .signIn "oidc") (not .url) }}
    {{- fail "signIn.oidc needs url: the provider sends people back to it." }}
  {{- end }}
  {{- if or (not (regexMatch "^[!-~]{1,64}$" $prefix)) (hasPrefix "system:" (lower $prefix)) (hasPrefix (lower $prefix) "system:") }}
    {{- fail "signIn.prefix must be ASCII without spaces, not empty, and no start of a system: name." }}
  {{- end }}
  {{- if and .writes.enabled (not .impersonation.enabled) (not .kubeconfigSecret) }}
    {{- fail "With signIn, a change is made as the person who asks for it, so writes.enabled needs impersonation.enabled." }}
  {{- end }}
{{- end }}

{{- if .impersonation.enabled }}
  {{- if not .signIn }}
    {{- fail "impersonation.enabled needs signIn: without it there is nobody to impersonate." }}
  {{- end }}
  {{- if and .impersonation.unrestricted $named }}
    {{- fail "Give impersonation either users and groups, or unrestricted, not both." }}
  {{- end }}
  {{- if not (or .impersonation.unrestricted .impersonation.users) }}
    {{- fail "Name the people in impersonation.users: Kubernetes cannot limit impersonation by groups alone. impersonation.unrestricted allows anybody, and equals cluster-admin." }}
  {{- end }}
  {{- range $named }}
    {{- if or (hasPrefix "system:" (lower .)) (hasPrefix $prefix .) (eq . "*") }}
      {{- fail (printf "impersonation cannot name %q. Give whole names as your provider does: the chart adds the prefix, and system: ones are refused." .) }}
    {{- end }}
  {{- end }}
{{- else if or $named .impersonation.unrestricted }}
  {{- fail "impersonation.users, groups and unrestricted need impersonation.enabled." }}
{{- end }}
{{- end }}
