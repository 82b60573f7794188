# Generated from k8s/chart by `make manifests`. Do not edit.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fleetfire-bridge-udp
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: bridge-udp}
  policyTypes: [Ingress]
  ingress:
  - ports:
    - {port: 5001, protocol: UDP}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fleetfire-bridge-xl
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: bridge-xl}
  policyTypes: [Ingress, Egress]
  ingress:
  - ports:
    - {port: 8077, protocol: TCP}
  egress:
  - to:
    - ipBlock: {cidr: 192.0.2.0/24}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fleetfire-bridge-line
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: bridge-line}
  policyTypes: [Ingress]
  ingress:
  - ports:
    - {port: 8081, protocol: TCP}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-bridge-udp
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector: {app.kubernetes.io/component: bridge-udp}
  ports:
  - {name: clients, port: 5001, targetPort: clients, protocol: UDP}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-bridge-udp-ops
  labels: {app.kubernetes.io/name: fleetfire, fleetfire-job: fleetfire-bridge-udp}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/component: bridge-udp}
  ports:
  - {name: ops, port: 9467, targetPort: ops}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-bridge-xl
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector: {app.kubernetes.io/component: bridge-xl}
  ports:
  - {name: clients, port: 8077, targetPort: clients, protocol: TCP}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-bridge-xl-ops
  labels: {app.kubernetes.io/name: fleetfire, fleetfire-job: fleetfire-bridge-xl}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/component: bridge-xl}
  ports:
  - {name: ops, port: 9468, targetPort: ops}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-bridge-line
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector: {app.kubernetes.io/component: bridge-line}
  ports:
  - {name: clients, port: 8081, targetPort: clients, protocol: TCP}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-bridge-line-ops
  labels: {app.kubernetes.io/name: fleetfire, fleetfire-job: fleetfire-bridge-line}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/component: bridge-line}
  ports:
  - {name: ops, port: 9469, targetPort: ops}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-bridge-udp
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/component: bridge-udp}
  template:
    metadata:
      labels: {app.kubernetes.io/name: fleetfire, app.kubernetes.io/component: bridge-udp}
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
      - name: fleetfire
        image: fleetfire:0.2.0
        args: [bridge, udp]
        envFrom:
        - configMapRef: {name: fleetfire-settings}
        env:
        - {name: FLEETFIRE_SERVER, value: 'http://fleetfire-gateway:8080'}
        ports:
        - {containerPort: 5001, name: clients, protocol: UDP}
        - {containerPort: 9467, name: ops}
        resources:
          limits: {memory: 512Mi}
          requests: {cpu: 50m, memory: 128Mi}
        startupProbe:
          httpGet: {path: /healthz, port: ops}
          periodSeconds: 1
          failureThreshold: 120
        livenessProbe:
          httpGet: {path: /healthz, port: ops}
          periodSeconds: 10
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: ops}
          periodSeconds: 5
          timeoutSeconds: 3
        securityContext:
          runAsNonRoot: true
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
          seccompProfile: {type: RuntimeDefault}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-bridge-xl
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/component: bridge-xl}
  template:
    metadata:
      labels: {app.kubernetes.io/name: fleetfire, app.kubernetes.io/component: bridge-xl}
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
      - name: fleetfire
        image: fleetfire:0.2.0
        args: [bridge, xl]
        envFrom:
        - configMapRef: {name: fleetfire-settings}
        env:
        - {name: FLEETFIRE_SERVER, value: 'http://fleetfire-gateway:8080'}
        - {name: FLEETFIRE_XL_ALLOW_PEER, value: 192.0.2.0/24}
        ports:
        - {containerPort: 8077, name: clients, protocol: TCP}
        - {containerPort: 9468, name: ops}
        resources:
          limits: {memory: 512Mi}
          requests: {cpu: 50m, memory: 128Mi}
        startupProbe:
          httpGet: {path: /healthz, port: ops}
          periodSeconds: 1
          failureThreshold: 120
        livenessProbe:
          httpGet: {path: /healthz, port: ops}
          periodSeconds: 10
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: ops}
          periodSeconds: 5
          timeoutSeconds: 3
        securityContext:
          runAsNonRoot: true
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
          seccompProfile: {type: RuntimeDefault}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-bridge-line
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/component: bridge-line}
  template:
    metadata:
      labels: {app.kubernetes.io/name: fleetfire, app.kubernetes.io/component: bridge-line}
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
      - name: fleetfire
        image: fleetfire:0.2.0
        args: [bridge, line]
        envFrom:
        - configMapRef: {name: fleetfire-settings}
        env:
        - {name: FLEETFIRE_SERVER, value: 'http://fleetfire-gateway:8080'}
        ports:
        - {containerPort: 8081, name: clients, protocol: TCP}
        - {containerPort: 9469, name: ops}
        resources:
          limits: {memory: 512Mi}
          requests: {cpu: 50m, memory: 128Mi}
        startupProbe:
          httpGet: {path: /healthz, port: ops}
          periodSeconds: 1
          failureThreshold: 120
        livenessProbe:
          httpGet: {path: /healthz, port: ops}
          periodSeconds: 10
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: ops}
          periodSeconds: 5
          timeoutSeconds: 3
        securityContext:
          runAsNonRoot: true
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
          seccompProfile: {type: RuntimeDefault}
