# Put your own values in a file of your own. docs/operations/kubernetes.md has the steps.
# Objects have fixed names, so give each release its own namespace.

image:
  # Where you have pushed the image.
  repository: fleetfire
  # Empty means the chart's appVersion.
  tag: ""
  pullSecrets: []

# For every service, without FLEETFIRE_. docs/reference/settings.md lists them all.
settings:
  # Every range in which an ingress controller is usually found. Narrow it to where yours is.
  TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10,fc00::/7

# For every pod that speaks to NATS, such as a credentials file or a certificate from a Secret of yours.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

# For every pod.
nodeSelector: {}
tolerations: []

gateway:
  # Used while autoscaling is off.
  replicas: 2
  autoscaling:
    enabled: true
    minReplicas: 2
    maxReplicas: 4
    # Also scale at this many sockets a pod. It needs an adapter for custom metrics.
    sockets: null
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 1Gi}

rooms:
  replicas: 2
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 1Gi}

ai:
  replicas: 2
  autoscaling:
    enabled: true
    minReplicas: 2
    maxReplicas: 4
    sockets: null
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 1Gi}

nats:
  # The URLs of a NATS of your own. With any, the chart runs none.
  urls: []
  # Of a NATS of your own: its user, if it has one, and how many copies of each stream to keep.
  user: ""
  streamReplicas: 3
  # A Secret with the key `password`, and for the chart's own NATS `route-password` too. Both must be letters
  # and digits. Without one, the chart makes them for its own NATS.
  existingSecret: ""
  image: nats:2.15.1-alpine
  storageClass: ""
  # Neither can be changed by an upgrade.
  storage: 5Gi
  # Below the volume's size, so that NATS refuses a write before the disk does.
  maxFileStore: 4GB
  # Two on one node would make that node's loss an outage. True needs three nodes.
  separateNodes: false
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 1Gi}

# The players' host name, for the Ingress or the HTTPRoute.
host: fleetfire.example.org

ingress:
  enabled: true
  # Empty means the cluster's default.
  className: ""
  tlsSecret: ""
  annotations: {}

# Gateway API. With any parent, such as {name: public, namespace: edge}, there is an HTTPRoute and no Ingress.
route:
  parentRefs: []

# Google's load balancer ends every socket after 30 s, unless it is told otherwise.
gke:
  enabled: false
  socketSeconds: 86400

networkPolicies:
  enabled: true

# Never behind the Ingress: reach it by a port-forward.
console:
  enabled: false
  # A Secret with the key `token`. Without one, the chart makes it.
  existingSecret: ""
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 512Mi}

# For a cluster with the Prometheus Operator, and a Grafana that loads dashboards from ConfigMaps.
monitoring:
  enabled: false
  # Your Prometheus's.
  namespace: monitoring
  # kube-prometheus-stack looks only at objects that are labelled with the name of its release.
  labels:
    release: kube-prometheus-stack

# For older programs' clients: see docs/reference/bridges.md.
bridges:
  # Any of udp, xl and line.
  enabled: []
  serviceType: LoadBalancer
  # The networks that the xl bridge may call.
  xlPeers: []
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 512Mi}
