apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: fleetfire-ai
spec:
  minReplicas: 1
  maxReplicas: 2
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
            requests: {cpu: 100m, memory: 128Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-rooms
spec:
  template:
    spec:
      containers:
        - name: fleetfire
          resources:
            requests: {cpu: 100m, memory: 128Mi}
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
            requests: {cpu: 100m, memory: 128Mi}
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
            requests: {cpu: 100m, memory: 128Mi}
