{{- /* Any gateway can serve any player, so nothing is sticky. */}}
{{- if .Values.route.parentRefs }}
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
{{ include "metadata" "fleetfire" }}
spec:
  parentRefs: {{ toJson .Values.route.parentRefs }}
  hostnames: [{{ quote .Values.host }}]
  rules:
    - backendRefs:
        - {name: fleetfire-gateway, port: 8080}
      {{- if not .Values.gke.enabled }}
      # To some controllers a socket is one long request.
      timeouts: {request: 0s}
      {{- end }}
{{- else if .Values.ingress.enabled }}
{{- /* A socket must be let be quiet for longer than KEEP_ALIVE_SECONDS. F5's NGINX passes none on unless told. */}}
{{- $annotations := dict "nginx.ingress.kubernetes.io/proxy-read-timeout" "120" "nginx.ingress.kubernetes.io/proxy-send-timeout" "120" "nginx.org/websocket-services" "fleetfire-gateway" }}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "metadata" "fleetfire" }}
  annotations: {{ mergeOverwrite $annotations .Values.ingress.annotations | toJson }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - {secretName: {{ . }}, hosts: [{{ quote $.Values.host }}]}
  {{- end }}
  rules:
    - host: {{ quote .Values.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: fleetfire-gateway
                port: {name: http}
{{- end }}
