apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: fleetfire
  labels:
    app.kubernetes.io/name: fleetfire
spec:
  selector:
    matchExpressions:
      - {key: fleetfire-job, operator: Exists}
  # The alerts and dashboards rely on these job names.
  jobLabel: fleetfire-job
  endpoints:
    - {port: ops, path: /metrics, interval: 15s}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fleetfire-scraping
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: fleetfire
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              # Set this to your Prometheus's namespace.
              kubernetes.io/metadata.name: monitoring
      ports:
        - port: 9464
        - port: 9465
        - port: 9466
        # The bridges, if there are any.
        - port: 9467
        - port: 9468
        - port: 9469
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-gateway-ops
  labels:
    fleetfire-job: fleetfire-gateway
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: gateway
  ports:
    - {name: ops, port: 9464, targetPort: ops}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-rooms-ops
  labels:
    fleetfire-job: fleetfire-rooms
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: rooms
  ports:
    - {name: ops, port: 9465, targetPort: ops}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-ai-ops
  labels:
    fleetfire-job: fleetfire-ai
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: ai
  ports:
    - {name: ops, port: 9466, targetPort: ops}
