# Nothing comes in unless a policy below lets it, and nothing leaves the namespace but DNS.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fleetfire-default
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
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fleetfire-gateway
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
metadata:
  name: fleetfire-nats
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: nats
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/component, operator: In, values: [gateway, rooms, ai]}
      ports:
        - port: 4222
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/component: nats
      ports:
        - port: 6222
