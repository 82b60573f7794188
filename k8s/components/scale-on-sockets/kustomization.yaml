# Scales on sockets as well as on CPU. It needs an adapter for custom metrics: see docs/operations/kubernetes.md.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {kind: HorizontalPodAutoscaler, name: fleetfire-gateway}
    # A quarter of MAX_SOCKETS, which leaves room for the players of a gateway that is lost.
    patch: |
      - op: add
        path: /spec/metrics/-
        value:
          type: Pods
          pods:
            metric: {name: fleetfire_sockets}
            target: {type: AverageValue, averageValue: "5000"}
  - target: {kind: HorizontalPodAutoscaler, name: fleetfire-ai}
    # Each seat is a socket. This is half of AI_MAX_SEATS.
    patch: |
      - op: add
        path: /spec/metrics/-
        value:
          type: Pods
          pods:
            metric: {name: fleetfire_ai_seats}
            target: {type: AverageValue, averageValue: "1000"}
