# For a cluster with the Prometheus Operator, and a Grafana that loads dashboards from ConfigMaps.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - scraping.yaml
  - generated.yaml

patches:
  - target:
      kind: ServiceMonitor|PrometheusRule
    # kube-prometheus-stack looks only at those labelled with the name of its Helm release. Set yours.
    patch: |
      - op: add
        path: /metadata/labels/release
        value: kube-prometheus-stack
