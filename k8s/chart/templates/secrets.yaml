{{- /* Takes root, name and keys. An upgrade keeps the values that are there. */}}
{{- define "secret" }}
{{- $kept := dig "data" dict (lookup "v1" "Secret" .root.Release.Namespace .name) }}
---
apiVersion: v1
kind: Secret
{{ include "metadata" .name }}
data:
  {{- range .keys }}
  {{ . }}: {{ get $kept . | default (randAlphaNum 40 | b64enc) }}
  {{- end }}
{{- end }}
{{- if not (or .Values.nats.urls .Values.nats.existingSecret) }}
{{- include "secret" (dict "root" . "name" "fleetfire-nats" "keys" (list "password" "route-password")) }}
{{- end }}
{{- if and .Values.console.enabled (not .Values.console.existingSecret) }}
{{- include "secret" (dict "root" . "name" "fleetfire-console" "keys" (list "token")) }}
{{- end }}
