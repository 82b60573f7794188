apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: fleetfire-nats
spec:
  # ROUTES below and FLEETFIRE_NATS name each of them.
  replicas: 3
  serviceName: fleetfire-nats
  # No node is healthy until a second one is up.
  podManagementPolicy: Parallel
  minReadySeconds: 10
  selector:
    matchLabels:
      app.kubernetes.io/component: nats
  template:
    metadata:
      labels:
        app.kubernetes.io/component: nats
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/component: nats
        - topologyKey: topology.kubernetes.io/zone
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/component: nats
      containers:
        - name: nats
          image: nats:2.15.1-alpine
          command: [nats-server, --config, /etc/nats/nats.conf]
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: PASSWORD
              valueFrom:
                secretKeyRef: {name: fleetfire-nats, key: password}
            - name: ROUTE_PASSWORD
              valueFrom:
                secretKeyRef: {name: fleetfire-nats, key: route-password}
            # NATS parses a variable as it does its file, and would take 5e7b... for a faulty number.
            - {name: QUOTED_PASSWORD, value: "'$(PASSWORD)'"}
            - {name: QUOTED_ROUTE_PASSWORD, value: "'$(ROUTE_PASSWORD)'"}
            - name: ROUTES
              value: >-
                ['nats://route:$(ROUTE_PASSWORD)@fleetfire-nats-0.fleetfire-nats:6222',
                'nats://route:$(ROUTE_PASSWORD)@fleetfire-nats-1.fleetfire-nats:6222',
                'nats://route:$(ROUTE_PASSWORD)@fleetfire-nats-2.fleetfire-nats:6222']
            # Below the volume's size, so that NATS refuses a write before the disk does.
            - {name: MAX_FILE_STORE, value: 4GB}
          ports:
            - {name: client, containerPort: 4222}
            - {name: route, containerPort: 6222}
            - {name: monitor, containerPort: 8222}
          # Passes once this node's streams have caught up, so that a rollout never has two behind.
          startupProbe:
            httpGet: {path: /healthz, port: monitor}
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 180
          readinessProbe:
            httpGet: {path: "/healthz?js-server-only=true", port: monitor}
            timeoutSeconds: 5
          # Asks nothing about the other nodes: their loss must not restart this one.
          livenessProbe:
            httpGet: {path: "/healthz?js-enabled-only=true", port: monitor}
            periodSeconds: 30
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: config, mountPath: /etc/nats}
            - {name: data, mountPath: /data}
      volumes:
        - name: config
          configMap:
            name: fleetfire-nats
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 5Gi
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-nats
spec:
  clusterIP: None
  # The nodes have to find each other before any of them is ready.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: nats
  ports:
    - {name: client, port: 4222, targetPort: client}
    - {name: route, port: 6222, targetPort: route}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fleetfire-nats
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: nats
