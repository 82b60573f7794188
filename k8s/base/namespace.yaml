apiVersion: v1
kind: Namespace
metadata:
  name: fleetfire
  labels:
    pod-security.kubernetes.io/enforce: restricted
    # Enforcement refuses only pods. This also tells whoever applies a Deployment that would make them.
    pod-security.kubernetes.io/warn: restricted
