{{/* Takes the object's name. */}}
{{- define "metadata" -}}
metadata:
  name: {{ . }}
  labels:
    app.kubernetes.io/name: fleetfire
{{- end }}

{{/* Takes a component. */}}
{{- define "selector" -}}
{matchLabels: {app.kubernetes.io/component: {{ . }}}}
{{- end }}

{{- define "spread" -}}
topologySpreadConstraints:
  {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
  - topologyKey: {{ . }}
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector: {{ include "selector" $ }}
  {{- end }}
{{- end }}

{{- define "image" -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{- define "natsSecret" -}}
{{ .Values.nats.existingSecret | default "fleetfire-nats" }}
{{- end }}

{{- define "anyPod" -}}
automountServiceAccountToken: false
# Variables for our own Services would begin with FLEETFIRE_, as our settings do.
enableServiceLinks: false
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . }}
  {{- end }}
{{- end }}
{{- with .Values.nodeSelector }}
nodeSelector: {{ toJson . }}
{{- end }}
{{- with .Values.tolerations }}
tolerations: {{ toJson . }}
{{- end }}
{{- end }}

{{- define "restricted" -}}
securityContext:
  runAsNonRoot: true
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{/* The template of one of our pods. Takes root, component, args, env, ports, resources and isBridge. */}}
{{- define "pod" -}}
{{- $values := .root.Values -}}
metadata:
  labels:
    app.kubernetes.io/name: fleetfire
    app.kubernetes.io/component: {{ .component }}
  annotations:
    # A changed setting restarts the pods.
    checksum: {{ include (print .root.Template.BasePath "/settings.yaml") .root | sha256sum }}
spec:
  # DRAIN_SECONDS, then up to 15 s to stop.
  terminationGracePeriodSeconds: 30
  {{- include "anyPod" .root | nindent 2 }}
  {{- if not .isBridge }}
  {{- include "spread" .component | nindent 2 }}
  {{- with $values.extraVolumes }}
  volumes: {{ toJson . }}
  {{- end }}
  {{- end }}
  containers:
    - name: fleetfire
      image: {{ include "image" .root }}
      args: {{ toJson .args }}
      envFrom:
        - configMapRef: {name: fleetfire-settings}
      env:
        {{- range .env }}
        - {{ toJson . }}
        {{- end }}
        {{- if not .isBridge }}
        {{- if or $values.nats.existingSecret (not $values.nats.urls) }}
        - name: FLEETFIRE_NATS_PASSWORD
          valueFrom:
            secretKeyRef: {name: {{ include "natsSecret" .root }}, key: password}
        {{- end }}
        {{- range $values.extraEnv }}
        - {{ toJson . }}
        {{- end }}
      {{- with $values.extraVolumeMounts }}
      volumeMounts: {{ toJson . }}
      {{- end }}
        {{- end }}
      ports: {{ toJson .ports }}
      resources: {{ toJson .resources }}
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
      {{- include "restricted" . | nindent 6 }}
{{- end }}

{{/* A service that rolls out one pod at a time. Takes what "pod" does, and values. */}}
{{- define "service" -}}
{{- $name := print "fleetfire-" .component -}}
apiVersion: apps/v1
kind: Deployment
{{ include "metadata" $name }}
spec:
  {{- /* An autoscaler owns this number, and each upgrade would reset it. */}}
  {{- if not (dig "autoscaling" "enabled" false .values) }}
  replicas: {{ dig "replicas" 1 .values }}
  {{- end }}
  # Time for the players of one pod to settle before the next goes.
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector: {{ include "selector" .component }}
  template:
    {{- include "pod" (merge (dict "args" (list .component) "resources" .values.resources) .) | nindent 4 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "metadata" $name }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: {{ include "selector" .component }}
{{- if dig "autoscaling" "enabled" false .values }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
{{ include "metadata" $name }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ $name }}}
  minReplicas: {{ .values.autoscaling.minReplicas }}
  maxReplicas: {{ .values.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        # Of a core and not of the request: one process can use little more than one core.
        target: {type: AverageValue, averageValue: 600m}
    {{- if .values.autoscaling.sockets }}
    - type: Pods
      pods:
        metric: {name: {{ .socketsMetric }}}
        target: {type: AverageValue, averageValue: "{{ .values.autoscaling.sockets }}"}
    {{- end }}
  behavior:
    # The games of each pod that goes pause while others take them over, and its v1 games end.
    scaleDown:
      stabilizationWindowSeconds: 900
      policies:
        - {type: Pods, value: 1, periodSeconds: 300}
{{- end }}
{{- end }}

{{/* What Prometheus scrapes. Takes component and port. */}}
{{- define "opsService" -}}
apiVersion: v1
kind: Service
{{ include "metadata" (print "fleetfire-" .component "-ops") }}
    fleetfire-job: fleetfire-{{ .component }}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/component: {{ .component }}}
  ports:
    - {name: ops, port: {{ .port }}, targetPort: ops}
{{- end }}
