# service-pod.yaml adds the probes, settings and security context.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-gateway
spec:
  # No replicas: the autoscaler owns that number, and each apply would reset it.
  selector:
    matchLabels:
      app.kubernetes.io/component: gateway
  template:
    metadata:
      labels:
        app.kubernetes.io/component: gateway
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/component: gateway
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/component: gateway
      containers:
        - name: fleetfire
          image: fleetfire
          args: [gateway]
          env:
            # For the ingress to learn that this pod is going, before its players reconnect.
            - {name: FLEETFIRE_DRAIN_SECONDS, value: "10"}
          ports:
            - {name: http, containerPort: 8080}
            - {name: ops, containerPort: 9464}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-gateway
spec:
  selector:
    app.kubernetes.io/component: gateway
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fleetfire-gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: gateway
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: fleetfire-gateway
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: fleetfire-gateway}
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        # Of a core and not of the request: one process can use little more than one core.
        target: {type: AverageValue, averageValue: 600m}
  behavior:
    # Each gateway that goes makes its players reconnect, and ends its v1 games.
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
        - {type: Pods, value: 1, periodSeconds: 300}
