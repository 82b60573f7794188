{{- if and .Values.gke.enabled .Values.route.parentRefs }}
apiVersion: networking.gke.io/v1
kind: GCPBackendPolicy
{{ include "metadata" "fleetfire-gateway" }}
spec:
  default: {timeoutSec: {{ int .Values.gke.socketSeconds }}}
  targetRef: {group: "", kind: Service, name: fleetfire-gateway}
{{- else if .Values.gke.enabled }}
apiVersion: cloud.google.com/v1
kind: BackendConfig
{{ include "metadata" "fleetfire-gateway" }}
spec:
  timeoutSec: {{ int .Values.gke.socketSeconds }}
{{- end }}
