# What the pods of all our Deployments share. Each has a container named fleetfire, with a port named ops.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  # Time for the players of one pod to settle before the next goes.
  minReadySeconds: 5
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    spec:
      # DRAIN_SECONDS, then up to 15 s to stop.
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      # Variables for our own Services would begin with FLEETFIRE_, as our settings do.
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
            - name: FLEETFIRE_NATS_PASSWORD
              valueFrom:
                secretKeyRef:
                  name: fleetfire-nats
                  key: password
          # Not /readyz: waiting for NATS is no reason for a restart.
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
