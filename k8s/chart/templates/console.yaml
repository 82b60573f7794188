{{- if .Values.console.enabled }}
{{- $secret := dict "name" (.Values.console.existingSecret | default "fleetfire-console") "key" "token" }}
{{- $env := list (dict "name" "FLEETFIRE_ADMIN_TOKEN" "valueFrom" (dict "secretKeyRef" $secret)) }}
{{- $ports := list (dict "name" "http" "containerPort" 8090) (dict "name" "ops" "containerPort" 9470) }}
{{ include "service" (dict "root" . "component" "console" "values" .Values.console "env" $env "ports" $ports) }}
---
# For a port-forward. No NetworkPolicy lets anything else in.
apiVersion: v1
kind: Service
{{ include "metadata" "fleetfire-console" }}
spec:
  selector: {app.kubernetes.io/component: console}
  ports:
    - {name: http, port: 8090, targetPort: http}
---
{{ include "opsService" (dict "component" "console" "port" 9470) }}
{{- end }}
