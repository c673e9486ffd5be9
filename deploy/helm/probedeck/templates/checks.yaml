{{- /* Checks that values.schema.json cannot express with a helpful message. This file renders nothing. */ -}}
{{- with .Values }}
{{- $prefix := include "probedeck.prefix" $ }}
{{- $named := concat .impersonation.users .impersonation.groups }}

{{- if and .url (not (regexMatch "^https://[^/?#@\\s]+/?$" .url)) }}
  {{- fail "url must be an https address with no path, such as https://probedeck.example.com." }}
{{- end }}
{{- if and .ingress.enabled (not .url) }}
  {{- fail "ingress.enabled needs url, which gives the Ingress its host." }}
{{- end }}
{{- if and (or .signIn .serviceMonitor.enabled (hasKey .config "webhook")) (not .existingSecret) }}
  {{- fail "signIn, serviceMonitor and config.webhook need existingSecret. docs/reference/helm-chart.md lists its keys." }}
{{- end }}
{{- if and (or .writes.probeTests .writes.portForwardTests .writes.execTests .writes.freeStalls) (or .signIn (not .writes.enabled)) }}
  {{- fail "writes.probeTests, writes.portForwardTests, writes.execTests and writes.freeStalls need writes.enabled, and no signIn. With signIn, each user's own permissions apply." }}
{{- end }}
{{- if and .history.existingClaim (not .history.persistent) }}
  {{- fail "history.existingClaim needs history.persistent." }}
{{- end }}
{{- range $group, $_ := .rbac.extraOwners }}
  {{- if not (regexMatch "^[a-z0-9-]+(\\.[a-z0-9-]+)+$" $group) }}
    {{- fail (printf "rbac.extraOwners takes the API groups of custom resources, and %q is not one." $group) }}
  {{- end }}
{{- end }}

{{- if .signIn }}
  {{- if eq (hasKey .signIn "oidc") (hasKey .signIn "proxy") }}
    {{- fail "signIn needs exactly one of oidc and proxy." }}
  {{- end }}
  {{- if and (hasKey .signIn "oidc") (not .url) }}
    {{- fail "signIn.oidc needs url: the provider redirects users to it after sign-in." }}
  {{- end }}
  {{- if or (not (regexMatch "^[!-~]{1,64}$" $prefix)) (hasPrefix "system:" (lower $prefix)) (hasPrefix (lower $prefix) "system:") }}
    {{- fail "signIn.prefix must be 1 to 64 ASCII characters without spaces. It must not start with system: or be the start of that word." }}
  {{- end }}
  {{- if and .writes.enabled (not .impersonation.enabled) (not .kubeconfigSecret) }}
    {{- fail "With signIn, a change is made as the user who requests it, so writes.enabled needs impersonation.enabled." }}
  {{- end }}
{{- end }}

{{- if .impersonation.enabled }}
  {{- if not .signIn }}
    {{- fail "impersonation.enabled needs signIn: without it there is nobody to impersonate." }}
  {{- end }}
  {{- if and .impersonation.unrestricted $named }}
    {{- fail "impersonation takes either users and groups, or unrestricted, not both." }}
  {{- end }}
  {{- if not (or .impersonation.unrestricted .impersonation.users) }}
    {{- fail "List the users in impersonation.users: Kubernetes cannot limit impersonation by groups alone. impersonation.unrestricted allows anybody, and equals cluster-admin." }}
  {{- end }}
  {{- range $named }}
    {{- if or (hasPrefix "system:" (lower .)) (hasPrefix $prefix .) (eq . "*") }}
      {{- fail (printf "impersonation cannot name %q. Use exact names from your provider, without the prefix, which the chart adds. Wildcards and system: names are not allowed." .) }}
    {{- end }}
  {{- end }}
{{- else if or $named .impersonation.unrestricted }}
  {{- fail "impersonation.users, groups and unrestricted need impersonation.enabled." }}
{{- end }}
{{- end }}
