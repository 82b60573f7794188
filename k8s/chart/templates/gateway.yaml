{{- /* The drain lets the ingress learn that a pod is going, before its players reconnect. */}}
{{- $env := list (dict "name" "FLEETFIRE_DRAIN_SECONDS" "value" "10") }}
{{- $ports := list (dict "name" "http" "containerPort" 8080) (dict "name" "ops" "containerPort" 9464) }}
{{ include "service" (dict "root" . "component" "gateway" "values" .Values.gateway "env" $env "ports" $ports "socketsMetric" "fleetfire_sockets") }}
---
apiVersion: v1
kind: Service
{{ include "metadata" "fleetfire-gateway" }}
  {{- if and .Values.gke.enabled (not .Values.route.parentRefs) }}
  annotations:
    cloud.google.com/backend-config: '{"default": "fleetfire-gateway"}'
  {{- end }}
spec:
  selector: {app.kubernetes.io/component: gateway}
  ports:
    - {name: http, port: 8080, targetPort: http}
