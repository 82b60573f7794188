# What the bridges' pods share. Unlike the services' pods, they are not given NATS's password.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  # A bridge holds its games in memory, so a second pod would split their players, even during a rollout.
  replicas: 1
  strategy:
    type: Recreate
  template:
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: fleetfire
          envFrom:
            - configMapRef:
                name: fleetfire-settings
          env:
            - {name: FLEETFIRE_SERVER, value: "http://fleetfire-gateway:8080"}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 512Mi}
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
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
