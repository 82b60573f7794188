"""What the chart's values make. The overlays are generated from it, so their checks cover the rest."""

import subprocess

import pytest

from devtools import find_program
from scripts.manifests import CHART, kustomize_files, render
from tests.deploy.files import out_of_date, settings_from

pytestmark = pytest.mark.deploy


def objects(**values):
    return {(manifest["kind"], manifest["metadata"]["name"]): manifest for _, manifest in render(values)}


def container(made, component):
    [only] = made["Deployment", f"fleetfire-{component}"]["spec"]["template"]["spec"]["containers"]
    return only


def test_chart_passes_its_lint_and_kustomize_has_what_it_makes():
    subprocess.run([find_program("helm"), "lint", "--strict", CHART], check=True)
    assert not out_of_date(kustomize_files()), "Run `make manifests`."


def test_own_nats_replaces_the_charts_and_may_be_reached():
    volume, mount = {"name": "keys", "secret": {"secretName": "mine"}}, {"name": "keys", "mountPath": "/keys"}
    made = objects(
        nats={"urls": ["tls://nats.example.org:4443"], "user": "games", "existingSecret": "mine"},
        extraVolumes=[volume],
        extraVolumeMounts=[mount],
    )
    assert not {"StatefulSet", "Secret"} & {kind for kind, _ in made}
    settings = made["ConfigMap", "fleetfire-settings"]["data"]
    assert (settings["FLEETFIRE_NATS"], settings["FLEETFIRE_NATS_USER"]) == (
        "tls://nats.example.org:4443",
        "games",
    )
    rooms = container(made, "rooms")
    assert rooms["env"][0]["valueFrom"]["secretKeyRef"] == {"name": "mine", "key": "password"}
    assert rooms["volumeMounts"] == [mount]
    assert {"port": 4443, "protocol": "TCP"} in made["NetworkPolicy", "fleetfire-default"]["spec"]["egress"][
        1
    ]["ports"]


def test_settings_arrive_as_they_were_written_and_restart_the_pods():
    made = objects(settings={"MAX_ROOMS": 1_000_000, "BALANCE_SOCKETS": False, "AI_MOVE_DELAY_MS": 0})
    settings = settings_from(made["ConfigMap", "fleetfire-settings"]["data"])
    assert (settings.max_rooms, settings.balance_sockets, settings.ai_move_delay_ms) == (1_000_000, False, 0)
    assert made["Deployment", "fleetfire-rooms"] != objects()["Deployment", "fleetfire-rooms"]


@pytest.mark.parametrize(
    ("parents", "kinds"),
    [([], {"Ingress", "BackendConfig"}), ([{"name": "public"}], {"HTTPRoute", "GCPBackendPolicy"})],
)
def test_either_way_in_lifts_gkes_limit_on_sockets_and_leads_to_no_console(parents, kinds):
    made = objects(route={"parentRefs": parents}, gke={"enabled": True}, console={"enabled": True})
    ways = {
        kind: made[kind, name] for kind, name in made if kind in ("Ingress", "HTTPRoute") or "Backend" in kind
    }
    assert ways.keys() == kinds
    assert "'timeoutSec': 86400" in str(ways)
    assert "console" not in str(ways)


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"gateway": {"replica": 3}}, "replica"),
        ({"host": "https://play.example.org"}, "host"),
        ({"settings": {"FLEETFIRE_MAX_ROOMS": 5}}, "FLEETFIRE_MAX_ROOMS"),
        ({"settings": {"ADMIN_TOKEN": "belongs in a Secret"}}, "ADMIN_TOKEN"),
        ({"bridges": {"enabled": ["tcp"]}}, "bridges"),
    ],
)
def test_mistaken_value_is_refused_by_name(values, named):
    with pytest.raises(ValueError, match=named):
        render(values)
