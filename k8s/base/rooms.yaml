# service-pod.yaml adds the probes, settings and security context.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-rooms
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: rooms
  template:
    metadata:
      labels:
        app.kubernetes.io/component: rooms
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/component: rooms
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/component: rooms
      containers:
        - name: fleetfire
          image: fleetfire
          args: [rooms]
          ports:
            - {name: ops, containerPort: 9465}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fleetfire-rooms
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: rooms
