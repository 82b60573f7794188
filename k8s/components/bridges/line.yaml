# bridge-pod.yaml adds the probes, settings and security context.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-bridge-line
spec:
  selector:
    matchLabels:
      app.kubernetes.io/component: bridge-line
  template:
    metadata:
      labels:
        app.kubernetes.io/component: bridge-line
    spec:
      containers:
        - name: fleetfire
          image: fleetfire
          args: [bridge, line]
          ports:
            - {name: clients, containerPort: 8081, protocol: TCP}
            - {name: ops, containerPort: 9469}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-bridge-line
spec:
  type: LoadBalancer
  # Keeps each client's own address.
  externalTrafficPolicy: Local
  selector:
    app.kubernetes.io/component: bridge-line
  ports:
    - {name: clients, port: 8081, targetPort: clients, protocol: TCP}
---
# For the monitoring component.
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-bridge-line-ops
  labels:
    fleetfire-job: fleetfire-bridge-line
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: bridge-line
  ports:
    - {name: ops, port: 9469, targetPort: ops}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fleetfire-bridge-line
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: bridge-line
  policyTypes: [Ingress]
  ingress:
    - ports:
        - {port: 8081, protocol: TCP}
