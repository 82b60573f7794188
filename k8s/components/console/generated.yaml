# Generated from k8s/chart by `make manifests`. Do not edit.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fleetfire-console
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: console}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-console
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  selector: {app.kubernetes.io/component: console}
  ports:
  - {name: http, port: 8090, targetPort: http}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-console-ops
  labels: {app.kubernetes.io/name: fleetfire, fleetfire-job: fleetfire-console}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/component: console}
  ports:
  - {name: ops, port: 9470, targetPort: ops}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-console
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  replicas: 1
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/component: console}
  template:
    metadata:
      labels: {app.kubernetes.io/name: fleetfire, app.kubernetes.io/component: console}
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app.kubernetes.io/component: console}
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app.kubernetes.io/component: console}
      containers:
      - name: fleetfire
        image: fleetfire:0.2.0
        args: [console]
        envFrom:
        - configMapRef: {name: fleetfire-settings}
        env:
        - name: FLEETFIRE_ADMIN_TOKEN
          valueFrom:
            secretKeyRef: {key: token, name: fleetfire-console}
        - name: FLEETFIRE_NATS_PASSWORD
          valueFrom:
            secretKeyRef: {name: fleetfire-nats, key: password}
        ports:
        - {containerPort: 8090, name: http}
        - {containerPort: 9470, name: ops}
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
