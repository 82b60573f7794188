# Apply an overlay, not this. docs/operations/kubernetes.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: fleetfire

labels:
  - pairs:
      app.kubernetes.io/name: fleetfire
    includeTemplates: true

resources:
  - namespace.yaml
  - generated.yaml

# Their names carry a hash of their contents, so a change restarts the pods that use them.
configMapGenerator:
  - name: fleetfire-settings
    envs: [settings.env]
  - name: fleetfire-nats
    files: [nats.conf, start.sh]
