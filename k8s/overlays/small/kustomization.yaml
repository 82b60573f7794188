# Fits on one small node, and still loses no game to a rollout.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: fleetfire

resources:
  - ../../base

# components:
#   - ../../components/bridges
#   - ../../components/console
#   - ../../components/monitoring
#   - ../../components/scale-on-sockets

# Set these to the image that you have pushed.
images:
  - name: fleetfire
    newName: registry.example.org/fleetfire
    newTag: 0.2.0

configMapGenerator:
  - name: fleetfire-settings
    behavior: merge
    literals:
      - FLEETFIRE_MAX_ROOMS=500

patches:
  - path: size.yaml
  - target:
      kind: Ingress
    # Set your host here.
    patch: |
      - op: replace
        path: /spec/rules/0/host
        value: fleetfire.example.org
