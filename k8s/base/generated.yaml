# Generated from k8s/chart by `make manifests`. Do not edit.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fleetfire-default
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: fleetfire}
  policyTypes: [Ingress, Egress]
  egress:
  - to:
    - podSelector:
        matchLabels: {app.kubernetes.io/name: fleetfire}
  - ports:
    - {port: 53, protocol: UDP}
    - {port: 53, protocol: TCP}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fleetfire-gateway
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: gateway}
  policyTypes: [Ingress]
  ingress:
  - ports:
    - {port: 8080}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: fleetfire-nats
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: nats}
  policyTypes: [Ingress]
  ingress:
  - from:
    - podSelector:
        matchExpressions:
        - key: app.kubernetes.io/component
          operator: In
          values: [gateway, rooms, ai, console]
    ports:
    - {port: 4222}
  - from:
    - podSelector:
        matchLabels: {app.kubernetes.io/component: nats}
    ports:
    - {port: 6222}
    - {port: 8222}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fleetfire-ai
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: ai}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fleetfire-gateway
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: gateway}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fleetfire-nats
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/component: nats}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fleetfire-rooms
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/component: rooms}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-gateway
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  selector: {app.kubernetes.io/component: gateway}
  ports:
  - {name: http, port: 8080, targetPort: http}
---
apiVersion: v1
kind: Service
metadata:
  name: fleetfire-nats
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/component: nats}
  ports:
  - {name: client, port: 4222, targetPort: client}
  - {name: route, port: 6222, targetPort: route}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fleetfire-ai
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/component: ai}
  template:
    metadata:
      labels: {app.kubernetes.io/name: fleetfire, app.kubernetes.io/component: ai}
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app.kubernetes.io/component: ai}
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app.kubernetes.io/component: ai}
      containers:
      - name: fleetfire
        image: fleetfire:0.2.0
        args: [ai]
        envFrom:
        - configMapRef: {name: fleetfire-settings}
        env:
        - {name: FLEETFIRE_SERVER, value: 'http://fleetfire-gateway:8080'}
        - name: FLEETFIRE_NATS_PASSWORD
          valueFrom:
            secretKeyRef: {name: fleetfire-nats, key: password}
        ports:
        - {containerPort: 9466, name: ops}
        resources:
          limits: {memory: 1Gi}
          requests: {cpu: 250m, memory: 256Mi}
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
  name: fleetfire-gateway
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/component: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: fleetfire, app.kubernetes.io/component: gateway}
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app.kubernetes.io/component: gateway}
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app.kubernetes.io/component: gateway}
      containers:
      - name: fleetfire
        image: fleetfire:0.2.0
        args: [gateway]
        envFrom:
        - configMapRef: {name: fleetfire-settings}
        env:
        - {name: FLEETFIRE_DRAIN_SECONDS, value: '10'}
        - name: FLEETFIRE_NATS_PASSWORD
          valueFrom:
            secretKeyRef: {name: fleetfire-nats, key: password}
        ports:
        - {containerPort: 8080, name: http}
        - {containerPort: 9464, name: ops}
        resources:
          limits: {memory: 1Gi}
          requests: {cpu: 250m, memory: 256Mi}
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
  name: fleetfire-rooms
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  replicas: 2
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app.kubernetes.io/component: rooms}
  template:
    metadata:
      labels: {app.kubernetes.io/name: fleetfire, app.kubernetes.io/component: rooms}
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      enableServiceLinks: false
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app.kubernetes.io/component: rooms}
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app.kubernetes.io/component: rooms}
      containers:
      - name: fleetfire
        image: fleetfire:0.2.0
        args: [rooms]
        envFrom:
        - configMapRef: {name: fleetfire-settings}
        env:
        - name: FLEETFIRE_NATS_PASSWORD
          valueFrom:
            secretKeyRef: {name: fleetfire-nats, key: password}
        ports:
        - {containerPort: 9465, name: ops}
        resources:
          limits: {memory: 1Gi}
          requests: {cpu: 250m, memory: 256Mi}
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
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: fleetfire-ai
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: fleetfire-ai}
  minReplicas: 2
  maxReplicas: 4
  metrics:
  - type: Resource
    resource:
      name: cpu
      target: {type: AverageValue, averageValue: 600m}
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
      - {type: Pods, value: 1, periodSeconds: 300}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: fleetfire-gateway
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: fleetfire-gateway}
  minReplicas: 2
  maxReplicas: 4
  metrics:
  - type: Resource
    resource:
      name: cpu
      target: {type: AverageValue, averageValue: 600m}
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
      - {type: Pods, value: 1, periodSeconds: 300}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: fleetfire-nats
  labels: {app.kubernetes.io/name: fleetfire}
spec:
  replicas: 3
  serviceName: fleetfire-nats
  podManagementPolicy: Parallel
  minReadySeconds: 10
  selector:
    matchLabels: {app.kubernetes.io/component: nats}
  template:
    metadata:
      labels: {app.kubernetes.io/name: fleetfire, app.kubernetes.io/component: nats}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch}
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app.kubernetes.io/component: nats}
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app.kubernetes.io/component: nats}
      containers:
      - name: nats
        image: nats:2.15.1-alpine
        command: [sh, /etc/nats/start.sh]
        args: [nats-server, --config, /etc/nats/nats.conf]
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
        - {name: QUOTED_PASSWORD, value: '''$(PASSWORD)'''}
        - {name: QUOTED_ROUTE_PASSWORD, value: '''$(ROUTE_PASSWORD)'''}
        - {name: ROUTES, value: '[''nats://route:$(ROUTE_PASSWORD)@fleetfire-nats-0.fleetfire-nats:6222'', ''nats://route:$(ROUTE_PASSWORD)@fleetfire-nats-1.fleetfire-nats:6222'', ''nats://route:$(ROUTE_PASSWORD)@fleetfire-nats-2.fleetfire-nats:6222'']'}
        - {name: MAX_FILE_STORE, value: 4GB}
        ports:
        - {name: client, containerPort: 4222}
        - {name: route, containerPort: 6222}
        - {name: monitor, containerPort: 8222}
        startupProbe:
          exec:
            command: [sh, -c, 'test -e /data/waiting || wget -qO- http://127.0.0.1:8222/healthz']
          periodSeconds: 5
          timeoutSeconds: 5
          failureThreshold: 180
        readinessProbe:
          exec:
            command: [sh, -c, 'test -e /data/waiting && exit; wget -qO- ''http://127.0.0.1:8222/healthz?js-server-only=true'' && wget -qO- http://127.0.0.1:8222/jsz | grep ''"cluster_size": *3''']
          timeoutSeconds: 5
        livenessProbe:
          exec:
            command: [sh, -c, 'test -e /data/waiting || wget -qO- ''http://127.0.0.1:8222/healthz?js-enabled-only=true''']
          periodSeconds: 30
          timeoutSeconds: 5
        resources:
          limits: {memory: 1Gi}
          requests: {cpu: 250m, memory: 256Mi}
        securityContext:
          runAsNonRoot: true
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop: [ALL]
          seccompProfile: {type: RuntimeDefault}
        volumeMounts:
        - {name: config, mountPath: /etc/nats}
        - {name: data, mountPath: /data}
      volumes:
      - name: config
        configMap: {name: fleetfire-nats}
  volumeClaimTemplates:
  - metadata:
      name: data
      labels: {app.kubernetes.io/name: fleetfire}
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 5Gi}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: fleetfire
  labels: {app.kubernetes.io/name: fleetfire}
  annotations: {nginx.ingress.kubernetes.io/proxy-read-timeout: '120', nginx.ingress.kubernetes.io/proxy-send-timeout: '120', nginx.org/websocket-services: fleetfire-gateway}
spec:
  rules:
  - host: fleetfire.example.org
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: fleetfire-gateway
            port: {name: http}
