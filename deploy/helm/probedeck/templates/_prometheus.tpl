{{/* The value prometheus as JSON: its url without the password, and the password, decoded. */}}
{{- define "probedeck.prometheus" -}}
{{- $login := "(?i)^([a-z]+://[^:/]*):(.*)(@[^@]*)$" -}}
{{- $url := trim .Values.prometheus -}}
{{- $password := "" -}}
{{- if regexMatch $login $url -}}
  {{- /* Helm can decode only a URL's path. */ -}}
  {{- $escaped := regexReplaceAll $login $url "${2}" | replace "%" "%25" | replace "?" "%3F" | replace "#" "%23" -}}
  {{- $path := regexReplaceAll "%25([0-9A-Fa-f]{2})" $escaped "%${1}" -}}
  {{- $password = (urlParse (print "http://host/" $path)).path | trimPrefix "/" -}}
  {{- $url = regexReplaceAll $login $url "${1}${3}" -}}
{{- end -}}
{{- dict "url" $url "password" $password | toJson -}}
{{- end }}
