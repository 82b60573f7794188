# The bridges for older programs' clients: see docs/reference/bridges.md. Remove those that you do not want.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

labels:
  - pairs:
      app.kubernetes.io/name: fleetfire
    includeTemplates: true

resources:
  - udp.yaml
  - xl.yaml
  - line.yaml

patches:
  - path: bridge-pod.yaml
    target:
      kind: Deployment
      name: fleetfire-bridge-.*
