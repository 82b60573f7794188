{{- $env := list (dict "name" "FLEETFIRE_SERVER" "value" "http://fleetfire-gateway:8080") }}
{{- $ports := list (dict "name" "ops" "containerPort" 9466) }}
{{ include "service" (dict "root" . "component" "ai" "values" .Values.ai "env" $env "ports" $ports "socketsMetric" "fleetfire_ai_seats") }}
