{{- if not .Values.nats.urls }}
apiVersion: apps/v1
kind: StatefulSet
{{ include "metadata" "fleetfire-nats" }}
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
        app.kubernetes.io/name: fleetfire
        app.kubernetes.io/component: nats
      annotations:
        checksum: {{ .Files.Get "files/nats.conf" | sha256sum }}
    spec:
      {{- include "anyPod" . | nindent 6 }}
      securityContext:
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
      {{- include "spread" "nats" | nindent 6 }}
      {{- if .Values.nats.separateNodes }}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: {{ include "selector" "nats" }}
      {{- end }}
      containers:
        - name: nats
          image: {{ .Values.nats.image }}
          command: [sh, /etc/nats/start.sh]
          args: [nats-server, --config, /etc/nats/nats.conf]
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - name: PASSWORD
              valueFrom:
                secretKeyRef: {name: {{ include "natsSecret" . }}, key: password}
            - name: ROUTE_PASSWORD
              valueFrom:
                secretKeyRef: {name: {{ include "natsSecret" . }}, key: route-password}
            # NATS parses a variable as it does its file, and would take 5e7b... for a faulty number.
            - {name: QUOTED_PASSWORD, value: "'$(PASSWORD)'"}
            - {name: QUOTED_ROUTE_PASSWORD, value: "'$(ROUTE_PASSWORD)'"}
            - name: ROUTES
              value: >-
                ['nats://route:$(ROUTE_PASSWORD)@fleetfire-nats-0.fleetfire-nats:6222',
                'nats://route:$(ROUTE_PASSWORD)@fleetfire-nats-1.fleetfire-nats:6222',
                'nats://route:$(ROUTE_PASSWORD)@fleetfire-nats-2.fleetfire-nats:6222']
            - {name: MAX_FILE_STORE, value: {{ .Values.nats.maxFileStore }}}
          ports:
            - {name: client, containerPort: 4222}
            - {name: route, containerPort: 6222}
            - {name: monitor, containerPort: 8222}
          # Passes once this node's streams have caught up, so that a rollout never has two behind.
          startupProbe:
            exec:
              command: [sh, -c, "test -e /data/waiting || wget -qO- http://127.0.0.1:8222/healthz"]
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 180
          # Nodes that start together can form a group of two. It passes /healthz, and can hold no stream.
          readinessProbe:
            exec:
              command:
                - sh
                - -c
                - >-
                  test -e /data/waiting && exit;
                  wget -qO- 'http://127.0.0.1:8222/healthz?js-server-only=true'
                  && wget -qO- http://127.0.0.1:8222/jsz | grep '"cluster_size": *3'
            timeoutSeconds: 5
          # Asks nothing about the other nodes: their loss must not restart this one.
          livenessProbe:
            exec:
              command: [sh, -c, "test -e /data/waiting || wget -qO- 'http://127.0.0.1:8222/healthz?js-enabled-only=true'"]
            periodSeconds: 30
            timeoutSeconds: 5
          resources: {{ toJson .Values.nats.resources }}
          {{- include "restricted" . | nindent 10 }}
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
        labels:
          app.kubernetes.io/name: fleetfire
      spec:
        {{- with .Values.nats.storageClass }}
        storageClassName: {{ . }}
        {{- end }}
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: {{ .Values.nats.storage }}
---
apiVersion: v1
kind: Service
{{ include "metadata" "fleetfire-nats" }}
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
{{ include "metadata" "fleetfire-nats" }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: nats
---
apiVersion: v1
kind: ConfigMap
{{ include "metadata" "fleetfire-nats" }}
data:
  nats.conf: {{ .Files.Get "files/nats.conf" | toJson }}
  start.sh: {{ .Files.Get "files/start.sh" | toJson }}
{{- end }}
