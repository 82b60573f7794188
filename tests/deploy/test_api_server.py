"""The first deployment of docs/operations/deploying.md, against a real API server."""

import json
from collections import Counter

import pytest

from devtools import wait_until
from tests.deploy.control_plane import ControlPlane
from tests.deploy.files import COMPONENTS, K8S, OVERLAYS
from tests.deploy.manifests import SECRETS, with_components

pytestmark = pytest.mark.deploy

APPLY = ("apply", "--validate=strict")
PODS = {
    "small": {"gateway": 2, "rooms": 2, "ai": 1, "nats": 3},
    "production": {"gateway": 3, "rooms": 3, "ai": 3, "nats": 3},
}


@pytest.fixture(scope="module", params=OVERLAYS)
def overlay(request):
    return request.param


@pytest.fixture(scope="module")
def kubernetes(overlay, tmp_path_factory):
    with ControlPlane(tmp_path_factory.mktemp(overlay)) as plane:
        plane.start()
        plane.kubectl(*APPLY, "-f", K8S / "base/namespace.yaml")
        for name, values in SECRETS.items():
            literals = [f"--from-literal={key}={value}" for key, value in values.items()]
            plane.kubectl("-n", "fleetfire", "create", "secret", "generic", name, *literals)
        plane.kubectl(*APPLY, "-k", K8S / "overlays" / overlay)
        yield plane


def stand_in_definition(kind):
    """In place of the Prometheus Operator's own. It accepts any `spec`."""
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.monitoring.coreos.com"},
        "spec": {
            "group": "monitoring.coreos.com",
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def pods(kubernetes):
    found = json.loads(kubernetes.kubectl("-n", "fleetfire", "get", "pods", "-o", "json"))["items"]
    return Counter(pod["metadata"]["labels"]["app.kubernetes.io/component"] for pod in found)


def test_all_pods_are_admitted(kubernetes, overlay):
    wait_until(lambda: pods(kubernetes) == PODS[overlay], timeout=90)


@pytest.mark.parametrize("what", [("run", "plain"), ("create", "deployment", "plain")])
def test_namespace_turns_away_what_is_not_restricted(kubernetes, what):
    attempt = ("-n", "fleetfire", *what, "--image=fleetfire", "--dry-run=server")
    wait_until(lambda: 'PodSecurity "restricted' in kubernetes.attempt(*attempt).stderr)
    assert kubernetes.attempt(*attempt).returncode != 0


def test_components_can_be_added_to_a_running_deployment(kubernetes, overlay, tmp_path):
    for kind in ("ServiceMonitor", "PrometheusRule"):
        kubernetes.kubectl(*APPLY, "-f", "-", text=json.dumps(stand_in_definition(kind)))
    wait_until(lambda: kubernetes.attempt("get", "servicemonitors,prometheusrules").returncode == 0)
    said = kubernetes.kubectl(*APPLY, "-k", with_components(overlay, COMPONENTS, tmp_path))
    assert "servicemonitor.monitoring.coreos.com/fleetfire created" in said
    added = {"console": 1, "bridge-udp": 1, "bridge-xl": 1, "bridge-line": 1}
    wait_until(lambda: pods(kubernetes) == PODS[overlay] | added, timeout=90)
