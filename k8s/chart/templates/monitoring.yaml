{{- if .Values.monitoring.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "metadata" "fleetfire" }}
    {{- range $name, $value := .Values.monitoring.labels }}
    {{ $name }}: {{ quote $value }}
    {{- end }}
spec:
  selector:
    matchExpressions:
      - {key: fleetfire-job, operator: Exists}
  # The alerts and dashboards rely on these job names.
  jobLabel: fleetfire-job
  endpoints:
    - {port: ops, path: /metrics, interval: 15s}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "metadata" "fleetfire" }}
    {{- range $name, $value := .Values.monitoring.labels }}
    {{ $name }}: {{ quote $value }}
    {{- end }}
spec:
  {{- .Files.Get "files/alerts.yml" | nindent 2 }}
{{- range $component, $port := dict "gateway" 9464 "rooms" 9465 "ai" 9466 }}
---
{{ include "opsService" (dict "component" $component "port" $port) }}
{{- end }}
{{- /* One each, because `kubectl apply` keeps a copy of an object in an annotation of at most 256 KiB. */}}
{{- range $path, $_ := .Files.Glob "files/*.json" }}
---
apiVersion: v1
kind: ConfigMap
{{ include "metadata" (base $path | trimSuffix ".json" | print "fleetfire-dashboard-") }}
    grafana_dashboard: "1"
data:
  fleetfire-{{ base $path }}: {{ $.Files.Get $path | toJson }}
{{- end }}
{{- if .Values.networkPolicies.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "metadata" "fleetfire-scraping" }}
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: fleetfire}}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: {{ .Values.monitoring.namespace }}}}
      ports:
        {{- range untilStep 9464 9471 1 }}
        - port: {{ . }}
        {{- end }}
{{- end }}
{{- end }}
