{{- $nats := .Values.nats }}
{{- $own := list }}
{{- range until 3 }}
{{- $own = append $own (printf "nats://fleetfire-nats-%d.fleetfire-nats:4222" .) }}
{{- end }}
{{- $settings := dict "NATS" (join "," ($nats.urls | default $own)) "STREAM_REPLICAS" $nats.streamReplicas }}
{{- with empty $nats.urls | ternary "fleetfire" $nats.user }}
{{- $_ := set $settings "NATS_USER" . }}
{{- end }}
apiVersion: v1
kind: ConfigMap
{{ include "metadata" "fleetfire-settings" }}
data:
  {{- range $name, $value := mergeOverwrite $settings .Values.settings }}
  {{- /* By way of JSON, or a million would come out as 1e+06. */}}
  FLEETFIRE_{{ $name }}: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
  {{- end }}
