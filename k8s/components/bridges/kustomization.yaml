# The bridges for older programs' clients: see docs/reference/bridges.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - generated.yaml
