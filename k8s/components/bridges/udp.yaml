# bridge-pod.yaml adds the probes, settings and security context.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-bridge-udp
spec:
  selector:
    matchLabels:
      app.kubernetes.io/component: bridge-udp
  template:
    metadata:
      labels:
        app.kubernetes.io/component: bridge-udp
    spec:
      containers:
        - name: fleetfire
          image: fleetfire
          args: [bridge, udp]
          ports:
            - {name: clients, containerPort: 5001, protocol: UDP}
            - {name: ops, containerPort: 9467}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-bridge-udp
spec:
  type: LoadBalancer
  # Keeps each client's own address.
  externalTrafficPolicy: Local
  selector:
    app.kubernetes.io/component: bridge-udp
  ports:
    - {name: clients, port: 5001, targetPort: clients, protocol: UDP}
---
# For the monitoring component.
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-bridge-udp-ops
  labels:
    fleetfire-job: fleetfire-bridge-udp
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: bridge-udp
  ports:
    - {name: ops, port: 9467, targetPort: ops}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fleetfire-bridge-udp
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: bridge-udp
  policyTypes: [Ingress]
  ingress:
    - ports:
        - {port: 5001, protocol: UDP}
