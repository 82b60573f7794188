{{- $ports := list (dict "name" "ops" "containerPort" 9465) }}
{{ include "service" (dict "root" . "component" "rooms" "values" .Values.rooms "ports" $ports) }}
