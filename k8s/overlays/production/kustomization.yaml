# For three nodes or more, with TLS.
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
      - FLEETFIRE_MAX_ROOMS=5000

patches:
  - path: size.yaml
  - target:
      kind: Ingress
    # Set your host here.
    patch: |
      - op: replace
        path: /spec/rules/0/host
        value: fleetfire.example.org
      - op: add
        path: /spec/tls
        value: [{secretName: fleetfire-tls, hosts: [copied-from-the-rule]}]
  - target:
      kind: StatefulSet
    patch: |
      - op: replace
        path: /spec/volumeClaimTemplates/0/spec/resources/requests/storage
        value: 30Gi

replacements:
  - source: {kind: Ingress, fieldPath: spec.rules.0.host}
    targets:
      - select: {kind: Ingress}
        fieldPaths: [spec.tls.0.hosts.0]
