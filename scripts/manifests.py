"""Generates the chart's copy of monitoring/, and from the chart, kustomize's files."""

import json
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped]

from scripts.programs import SEARCH_PATH

ROOT = Path(__file__).resolve().parent.parent
K8S = ROOT / "k8s"
CHART = K8S / "chart"

_HEADER = "# Generated from k8s/chart by `make manifests`. Do not edit.\n"
_COMPONENTS = ("bridges", "console", "monitoring")
# Every part on, with Secrets that the operator makes. The xl bridge's peers stand for the operator's own.
_VALUES = {
    "nats": {"existingSecret": "fleetfire-nats"},
    "console": {"enabled": True, "existingSecret": "fleetfire-console"},
    "monitoring": {"enabled": True},
    "bridges": {"enabled": ["udp", "xl", "line"], "xlPeers": ["192.0.2.0/24"]},
}

Manifest = dict[str, Any]


def chart_files() -> dict[Path, str]:
    """A chart can read no file outside its own folder."""
    monitoring = ROOT / "monitoring"
    files = {CHART / "files/alerts.yml": (monitoring / "alerts.yml").read_text(encoding="utf-8")}
    for path in monitoring.glob("dashboards/*.json"):
        files[CHART / "files" / path.name] = json.dumps(json.loads(path.read_bytes()), separators=(",", ":"))
    return files


def render(values: Manifest) -> list[tuple[str, Manifest]]:
    """The chart's objects, each with the name of its template."""
    helm = shutil.which("helm", path=SEARCH_PATH) or "helm"
    command = [helm, "template", "fleetfire", str(CHART), "--skip-tests", "--values", "-"]
    done = subprocess.run(command, input=json.dumps(values), capture_output=True, text=True, check=False)
    if done.returncode:
        raise ValueError(done.stderr)
    parts = re.split(r"^---\n# Source: fleetfire/templates/(\S+)\.yaml\n", done.stdout, flags=re.MULTILINE)
    return [(name, yaml.safe_load(text)) for name, text in zip(parts[1::2], parts[2::2], strict=True)]


def kustomize_files() -> dict[Path, str]:
    """Kustomize makes the two ConfigMaps itself, with a hash in their names that does the checksum's job."""
    files = {}
    folders: defaultdict[str, list[Manifest]] = defaultdict(list)
    for template, manifest in render(_VALUES):
        manifest.get("spec", {}).get("template", {}).get("metadata", {}).pop("annotations", None)
        if template == "settings":
            lines = (f"{name}={value}\n" for name, value in manifest["data"].items())
            files[K8S / "base/settings.env"] = _HEADER + "".join(lines)
        elif template == "nats" and manifest["kind"] == "ConfigMap":
            files |= {K8S / "base" / name: _HEADER + text for name, text in manifest["data"].items()}
        else:
            folders[f"components/{template}" if template in _COMPONENTS else "base"].append(manifest)
    for folder, manifests in folders.items():
        text = yaml.safe_dump_all(manifests, sort_keys=False, default_flow_style=None, width=1_000_000)
        files[K8S / folder / "generated.yaml"] = _HEADER + text
    return files


if __name__ == "__main__":
    for generate in (chart_files, kustomize_files):
        for path, text in generate().items():
            path.write_text(text, encoding="utf-8")
