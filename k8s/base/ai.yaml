# service-pod.yaml adds the probes, settings and security context.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-ai
spec:
  # No replicas: the autoscaler owns that number, and each apply would reset it.
  selector:
    matchLabels:
      app.kubernetes.io/component: ai
  template:
    metadata:
      labels:
        app.kubernetes.io/component: ai
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/component: ai
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/component: ai
      containers:
        - name: fleetfire
          image: fleetfire
          args: [ai]
          env:
            - {name: FLEETFIRE_SERVER, value: "http://fleetfire-gateway:8080"}
          ports:
            - {name: ops, containerPort: 9466}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fleetfire-ai
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: ai
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: fleetfire-ai
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: fleetfire-ai}
  minReplicas: 2
  maxReplicas: 4
  metrics:
    - type: Resource
      resource:
        name: cpu
        # Of a core and not of the request: one process can use little more than one core.
        target: {type: AverageValue, averageValue: 600m}
  behavior:
    # The games of each replica that goes pause while the others take them over.
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
        - {type: Pods, value: 1, periodSeconds: 300}
