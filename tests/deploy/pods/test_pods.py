"""The steps of docs/operations/kubernetes.md, on real pods."""

import json
import re
import secrets
import shutil
import subprocess
import time
from statistics import fmean

import httpx
import pytest

from devtools import wait_until
from scripts.manifests import CHART, K8S
from tests.deploy.pods.games import INGRESS, Games
from tests.deploy.pods.node import NEW_IMAGE, WORK

pytestmark = [pytest.mark.pods, pytest.mark.timeout(1500)]

SMALL = {"resources": {"requests": {"cpu": "50m"}}}
FIXED = {"replicas": 1, "autoscaling": {"enabled": False}, **SMALL}
OWN_NETWORKS = "10.0.0.0/8,127.0.0.0/8"
VALUES = {
    "image": dict(zip(("repository", "tag"), NEW_IMAGE.split(":"), strict=True)),
    "host": "localhost",
    "settings": {"UNLIMITED_NETWORKS": OWN_NETWORKS},
    "gateway": FIXED,
    "ai": FIXED,
    "rooms": SMALL,
    "nats": SMALL,
    "console": {"enabled": True},
}


def run(line, *more, **options):
    done = subprocess.run([*line.split(), *more], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def helm(verb, *settings):
    options = [f"--set={setting}" for setting in settings]
    run(
        f"helm {verb} fleetfire",
        CHART,
        "--wait",
        "--timeout=6m",
        "--values=-",
        *options,
        input=json.dumps(VALUES),
    )


def pods(component):
    found = json.loads(run(f"kubectl get pods -o json -l app.kubernetes.io/component={component}"))["items"]
    return [pod for pod in found if "deletionTimestamp" not in pod["metadata"]]


def settle():
    for workload in run("kubectl get deployments,statefulsets -o name").split():
        run(f"kubectl rollout status --timeout=6m {workload}")


def sockets_on_each_gateway():
    pages = (
        httpx.get(f"http://{pod['status']['podIP']}:9464/metrics", trust_env=False).text
        for pod in pods("gateway")
    )
    return [
        float(re.search(r'^fleetfire_sockets{protocol="v2"} (.+)$', page, re.MULTILINE)[1]) for page in pages
    ]


def await_ingress():
    wait_until(lambda: httpx.get(f"{INGRESS}/api/v2/games", trust_env=False).is_success, timeout=60)


def empty_the_namespace():
    run("kubectl delete namespace fleetfire --ignore-not-found --timeout=3m")
    run("kubectl apply -f", K8S / "base/namespace.yaml")


@pytest.fixture(autouse=True)
def _namespace():
    empty_the_namespace()
    yield
    print(run("kubectl get pods"))


def test_no_game_is_lost_to_scaling_an_upgrade_deleted_pods_or_a_restart_of_nats():
    helm("install")
    run("helm test fleetfire --timeout=5m")
    await_ingress()
    with Games() as games:
        helm("upgrade", "gateway.replicas=3")
        began = time.monotonic()
        wait_until(lambda: max(held := sockets_on_each_gateway()) <= 1.3 * fmean(held), timeout=180)
        print(f"Sockets after {time.monotonic() - began:.0f} s:", sockets_on_each_gateway())
        helm("upgrade", "gateway.replicas=1")
        games.go_on()

        before = {pod["metadata"]["name"] for pod in pods("rooms")}
        helm("upgrade", "settings.MAX_ROOMS=600")
        settle()
        assert before.isdisjoint(pod["metadata"]["name"] for pod in pods("rooms"))
        games.go_on()

        for component in ("gateway", "rooms", "ai", "console", "nats"):
            run("kubectl delete pod", pods(component)[0]["metadata"]["name"])
            settle()
            games.go_on()

        run("kubectl rollout restart statefulset/fleetfire-nats")
        settle()
        games.go_on()


def test_no_game_is_lost_to_a_backup_that_is_restored_into_a_new_install(tmp_path):
    def admin(verb, **streams):
        rooms = ["kubectl", "exec", "-i", "deployment/fleetfire-rooms", "--"]
        subprocess.run([*rooms, "fleetfire", "admin", verb, "-"], check=True, **streams)

    helm("install")
    await_ingress()
    with Games() as games:
        games.go_on()
        games.hold_new_games()
        with (tmp_path / "games.zip").open("wb") as file:
            admin("backup", stdin=subprocess.DEVNULL, stdout=file)
        run("helm uninstall fleetfire --wait")
        empty_the_namespace()
        # A player who came back before the rooms did would be told that theirs had gone.
        helm("install", "gateway.replicas=0")
        with (tmp_path / "games.zip").open("rb") as file:
            admin("restore", stdin=file)
        helm("upgrade")
        games.may_begin = True
        games.go_on()


def test_no_game_is_lost_to_applying_the_overlay_over_the_first_release(tmp_path):
    def apply(k8s, tag):
        overlay = shutil.copytree(k8s, tmp_path / tag, dirs_exist_ok=True) / "overlays/small"
        text = (
            (overlay / "kustomization.yaml")
            .read_text()
            .replace("value: fleetfire.example.org", "value: localhost")
        )
        text = text.replace("MAX_ROOMS=500", f"UNLIMITED_NETWORKS={OWN_NETWORKS}")
        (overlay / "kustomization.yaml").write_text(re.sub("newTag: .*", f"newTag: {tag}", text))
        run("kubectl apply -k", overlay)

    passwords = [f"--from-literal={key}={secrets.token_hex()}" for key in ("password", "route-password")]
    # That release's NATS nodes sometimes form a group of two, and it then never becomes ready.
    for _ in range(5):
        run("kubectl create secret generic fleetfire-nats", *passwords)
        apply(WORK / "released/k8s", "0.1.0")
        if (
            subprocess.run(
                ["kubectl", "rollout", "status", "--timeout=75s", "deployment/fleetfire-gateway"]
            ).returncode
            == 0
        ):
            break
        empty_the_namespace()
    settle()
    await_ingress()
    with Games() as games:
        apply(K8S, "new")
        settle()
        assert {pod["spec"]["containers"][0]["image"] for pod in pods("rooms")} == {NEW_IMAGE}
        games.go_on()


@pytest.mark.parametrize("attempt", range(10))
def test_first_install_becomes_ready(attempt):
    helm("install")
    await_ingress()
    assert httpx.post(f"{INGRESS}/api/v2/rooms", json={"ai": "easy"}, trust_env=False).status_code == 201
