# bridge-pod.yaml adds the probes, settings and security context.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-bridge-xl
spec:
  selector:
    matchLabels:
      app.kubernetes.io/component: bridge-xl
  template:
    metadata:
      labels:
        app.kubernetes.io/component: bridge-xl
    spec:
      containers:
        - name: fleetfire
          image: fleetfire
          args: [bridge, xl]
          env:
            # Set this, and the NetworkPolicy below, to the networks of your peers.
            - {name: FLEETFIRE_XL_ALLOW_PEER, value: 192.0.2.0/24}
          ports:
            - {name: clients, containerPort: 8077, protocol: TCP}
            - {name: ops, containerPort: 9468}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-bridge-xl
spec:
  type: LoadBalancer
  # Keeps each client's own address.
  externalTrafficPolicy: Local
  selector:
    app.kubernetes.io/component: bridge-xl
  ports:
    - {name: clients, port: 8077, targetPort: clients, protocol: TCP}
---
# For the monitoring component.
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-bridge-xl-ops
  labels:
    fleetfire-job: fleetfire-bridge-xl
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: bridge-xl
  ports:
    - {name: ops, port: 9468, targetPort: ops}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fleetfire-bridge-xl
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: bridge-xl
  policyTypes: [Ingress, Egress]
  ingress:
    - ports:
        - {port: 8077, protocol: TCP}
  egress:
    - to:
        - ipBlock: {cidr: 192.0.2.0/24}
