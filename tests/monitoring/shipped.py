"""What monitoring/ and docs/operations/monitoring.md say, read from the files that an operator gets."""

import json
import re

import yaml

from devtools.programs import ROOT

MONITORING = ROOT / "monitoring"
MANUAL = (ROOT / "docs/operations/monitoring.md").read_text()
DASHBOARDS = {path.stem: json.loads(path.read_text()) for path in MONITORING.glob("dashboards/*.json")}
RULES = {
    rule["alert"]: rule
    for group in yaml.safe_load((MONITORING / "alerts.yml").read_text())["groups"]
    for rule in group["rules"]
}
ONLY_ON_KUBERNETES = {"namespace", "pod"}


def dashboard_queries():
    """Each query with its legend, as Grafana sends it when all namespaces are chosen."""
    for dashboard in DASHBOARDS.values():
        [namespace, _console] = dashboard["templating"]["list"]
        for panel in dashboard["panels"]:
            for target in panel.get("targets", ()):
                query = target["expr"].replace("$namespace", namespace["allValue"])
                yield query.replace("$__rate_interval", "1m"), target.get("legendFormat", "")


def selectors_in(query):
    """One selector for each metric, label value and grouping label that the query relies on."""
    names = set()
    for name, matchers in re.findall(r"\b((?:fleetfire|process)_\w+)(?:\{([^}]*)\})?", query):
        names.add(name)
        yield name
        for label, values in re.findall(r'(\w+)=~?"([^"]*)"', matchers):
            if label != "namespace":
                yield from (f'{name}{{{label}="{value}"}}' for value in values.split("|"))
    for labels in re.findall(r"\b(?:by|without|on) \(([^)]*)\)", query):
        for label in set(labels.split(", ")) - ONLY_ON_KUBERNETES:
            yield f'{{__name__=~"{"|".join(sorted(names))}", {label}!=""}}'


def documented_metrics():
    """Each metric's type and labels."""
    rows = re.findall(r"^\| `(fleetfire_\w+)` \| (\w+) \|([^|]*)\|", MANUAL, re.MULTILINE)
    return {name: (kind, set(re.findall(r"`(\w+)`", labels))) for name, kind, labels in rows}
