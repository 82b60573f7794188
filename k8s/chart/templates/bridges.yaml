{{- $known := dict "udp" (list 5001 "UDP" 9467) "xl" (list 8077 "TCP" 9468) "line" (list 8081 "TCP" 9469) }}
{{- range $bridge := .Values.bridges.enabled }}
{{- $port := index $known $bridge 0 }}
{{- $protocol := index $known $bridge 1 }}
{{- $opsPort := index $known $bridge 2 }}
{{- $component := print "bridge-" $bridge }}
{{- $peers := eq $bridge "xl" | ternary $.Values.bridges.xlPeers list }}
{{- $env := list (dict "name" "FLEETFIRE_SERVER" "value" "http://fleetfire-gateway:8080") }}
{{- if $peers }}
{{- $env = append $env (dict "name" "FLEETFIRE_XL_ALLOW_PEER" "value" (join "," $peers)) }}
{{- end }}
{{- $ports := list (dict "name" "clients" "containerPort" $port "protocol" $protocol) (dict "name" "ops" "containerPort" $opsPort) }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "metadata" (print "fleetfire-" $component) }}
spec:
  # A bridge holds its games in memory, so a second pod would split their players, even during a rollout.
  replicas: 1
  strategy: {type: Recreate}
  selector: {{ include "selector" $component }}
  template:
    {{- include "pod" (dict "root" $ "component" $component "args" (list "bridge" $bridge) "env" $env "ports" $ports "resources" $.Values.bridges.resources "isBridge" true) | nindent 4 }}
---
apiVersion: v1
kind: Service
{{ include "metadata" (print "fleetfire-" $component) }}
spec:
  type: {{ $.Values.bridges.serviceType }}
  # Keeps each client's own address.
  externalTrafficPolicy: Local
  selector: {app.kubernetes.io/component: {{ $component }}}
  ports:
    - {name: clients, port: {{ $port }}, targetPort: clients, protocol: {{ $protocol }}}
---
{{ include "opsService" (dict "component" $component "port" $opsPort) }}
{{- if $.Values.networkPolicies.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "metadata" (print "fleetfire-" $component) }}
spec:
  podSelector: {{ include "selector" $component }}
  policyTypes: {{ empty $peers | ternary "[Ingress]" "[Ingress, Egress]" }}
  ingress:
    - ports:
        - {port: {{ $port }}, protocol: {{ $protocol }}}
  {{- with $peers }}
  egress:
    - to:
        {{- range . }}
        - ipBlock: {cidr: {{ quote . }}}
        {{- end }}
  {{- end }}
{{- end }}
{{- end }}
