apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: fleetfire-gateway
spec:
  minReplicas: 3
  maxReplicas: 12
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: fleetfire-ai
spec:
  minReplicas: 3
  maxReplicas: 8
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-gateway
spec:
  template:
    spec:
      containers:
        - name: fleetfire
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-rooms
spec:
  replicas: 3
  template:
    spec:
      containers:
        - name: fleetfire
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-ai
spec:
  template:
    spec:
      containers:
        - name: fleetfire
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: fleetfire-nats
spec:
  template:
    spec:
      containers:
        - name: nats
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 4Gi}
          env:
            - {name: MAX_FILE_STORE, value: 24GB}
      # Two on one node would make that node's loss an outage.
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: nats
