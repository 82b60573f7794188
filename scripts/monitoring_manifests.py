"""Wraps the alerts and dashboards of monitoring/ as Kubernetes objects.

Kustomize can neither read a file outside its own folder nor embed one in a PrometheusRule.
"""

import json
from pathlib import Path
from textwrap import indent

ROOT = Path(__file__).resolve().parent.parent
MONITORING = ROOT / "monitoring"
GENERATED = ROOT / "k8s/components/monitoring/generated.yaml"

_RULES = """\
# Generated from monitoring/ by `make manifests`. Do not edit.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: fleetfire
  labels:
    app.kubernetes.io/name: fleetfire
spec:
{rules}"""

# One each, because `kubectl apply` keeps a copy of an object in an annotation of at most 256 KiB.
_DASHBOARD = """\
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: fleetfire-dashboard-{name}
  labels:
    grafana_dashboard: "1"
data:
  fleetfire-{name}.json: |
    {dashboard}
"""


def manifests() -> str:
    documents = [_RULES.format(rules=indent((MONITORING / "alerts.yml").read_text(encoding="utf-8"), "  "))]
    for path in sorted(MONITORING.glob("dashboards/*.json")):
        dashboard = json.dumps(json.loads(path.read_bytes()), separators=(",", ":"))
        documents.append(_DASHBOARD.format(name=path.stem.removeprefix("fleetfire-"), dashboard=dashboard))
    return "".join(documents)


if __name__ == "__main__":
    GENERATED.write_text(manifests(), encoding="utf-8")
