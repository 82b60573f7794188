# The console. It needs the Secret fleetfire-console, with the key `token`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - generated.yaml
