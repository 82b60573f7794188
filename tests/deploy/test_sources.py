"""What can be told of the Dockerfile and k8s/ with none of their own programs."""

import re

from devtools.programs import ROOT
from scripts import manifests
from scripts.programs import SHIPPED_NATS
from tests.deploy.files import K8S, compose_services, image_variables, out_of_date, settings_from


def test_kubernetes_has_the_current_alerts_and_dashboards():
    assert not out_of_date(manifests.chart_files()), "Run `make manifests`."


def test_dockerfile_copies_only_what_exists_and_is_let_through():
    copies = re.findall(r"^COPY (?!--from)(.+) \S+$", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    allowed = [
        ROOT / path for path in re.findall(r"^!(.+)$", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    ]
    assert copies
    for source in " ".join(copies).split():
        assert (ROOT / source).exists()
        assert any((ROOT / source).is_relative_to(path) for path in allowed), source


def test_settings_of_the_image_and_of_kubernetes_are_understood():
    files = [K8S / "base/settings.env", *K8S.glob("overlays/*/kustomization.yaml")]
    for path in files:
        variables = dict(re.findall(r"(FLEETFIRE_\w+)=(\S+)", path.read_text()))
        assert settings_from(image_variables() | variables).model_fields_set > {"host"}


def test_compose_and_kubernetes_run_the_nats_of_the_cluster_tests():
    image = compose_services()["nats"]["image"]
    assert f"image: {image}\n" in (K8S / "chart/values.yaml").read_text()
    assert image.startswith(f"nats:{SHIPPED_NATS.series}.")


def test_shipped_nats_syncs_each_write():
    for path in (ROOT / "deploy/nats.conf", K8S / "base/nats.conf"):
        assert re.search(r"^jetstream {[^}]*^ +sync_interval: always$", path.read_text(), re.MULTILINE), path
