{{- if .Values.networkPolicies.enabled }}
# Nothing comes in unless a policy lets it, and nothing leaves the namespace but for DNS or your own NATS.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "metadata" "fleetfire-default" }}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: fleetfire
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: fleetfire
    # To any address, since a cluster's DNS may be a pod or a cache on each node.
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
        {{- range .Values.nats.urls }}
        - {port: {{ splitList ":" . | last }}, protocol: TCP}
        {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "metadata" "fleetfire-gateway" }}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: gateway
  policyTypes: [Ingress]
  ingress:
    # From anywhere: an ingress controller may be in any namespace, on the nodes, or outside the cluster.
    - ports:
        - port: 8080
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "metadata" "fleetfire-nats" }}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: nats
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/component, operator: In, values: [gateway, rooms, ai, console]}
      ports:
        - port: 4222
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/component: nats
      ports:
        - port: 6222
        # For start.sh to ask their versions.
        - port: 8222
{{- end }}
