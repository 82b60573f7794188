"""The overlays, held against themselves and the real programs: all that an API server lets through."""

import json
import os
import re
import shutil
import subprocess
from urllib.parse import urlsplit

import pytest

from devtools import wait_until
from devtools.probes import fetch
from devtools.programs import ROOT
from fleetfire_cli.assembly import STOP_SECONDS
from fleetfire_cli.roles import BRIDGE_PORTS
from tests.deploy.files import COMPONENTS, K8S, OVERLAYS, read_yaml, settings_from
from tests.deploy.manifests import Manifests, selects, with_components
from tests.deploy.rehearsal import Rehearsal, play_the_ai, play_through_bridges

pytestmark = pytest.mark.deploy


@pytest.fixture(scope="module", params=OVERLAYS)
def manifests(request, tmp_path_factory):
    return Manifests(with_components(request.param, COMPONENTS, tmp_path_factory.mktemp("overlay")))


def test_every_service_is_spread_budgeted_and_given_resources(manifests):
    budgets = [budget["spec"]["selector"] for budget in manifests.all("PodDisruptionBudget").values()]
    for workload in (*manifests.services, manifests.nats):
        assert [manifests.selected(s) for s in budgets if selects(s, workload.labels)] == [[workload]]
        spreads = workload.pod["topologySpreadConstraints"]
        assert [manifests.selected(spread["labelSelector"]) for spread in spreads] == [[workload]] * 2
        assert set(workload.container["resources"]["requests"]) == {"cpu", "memory"}


def test_each_bridge_is_one_pod_with_no_password_behind_the_port_that_its_clients_know(manifests):
    assert sorted(bridge.container["args"][1] for bridge in manifests.bridges) == sorted(BRIDGE_PORTS)
    for bridge in manifests.bridges:
        name = bridge.container["args"][1]
        assert (bridge.spec["replicas"], bridge.spec["strategy"]) == (1, {"type": "Recreate"})
        assert set(bridge.container["resources"]["requests"]) == {"cpu", "memory"}
        assert settings_from(manifests.variables(bridge)).nats_password is None
        assert manifests.behind(bridge.name) is bridge
        (port,) = manifests.all("Service")[bridge.name]["spec"]["ports"]
        assert port["port"] == BRIDGE_PORTS[name]
        assert port["protocol"] == bridge.protocols[port["port"]] == ("UDP" if name == "udp" else "TCP")


def test_xl_bridge_may_reach_exactly_the_peers_that_it_allows(manifests):
    (rule,) = manifests.all("NetworkPolicy")["fleetfire-bridge-xl"]["spec"]["egress"]
    allowed = settings_from(manifests.variables(manifests.behind("fleetfire-bridge-xl"))).xl_allow_peer
    assert [peer["ipBlock"]["cidr"] for peer in rule["to"]] == list(map(str, allowed))


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_bridges_are_off_until_an_overlay_names_them_and_then_run_its_image(overlay, tmp_path):
    folder = shutil.copytree(K8S, tmp_path / "k8s") / "overlays" / overlay
    assert Manifests(folder).bridges == []

    file = folder / "kustomization.yaml"
    file.write_text(re.sub(r"^# (components:|  - \S+/bridges)$", r"\1", file.read_text(), flags=re.MULTILINE))
    manifests = Manifests(folder)
    assert len(manifests.bridges) == len(BRIDGE_PORTS)
    assert len({deployment.container["image"] for deployment in manifests.deployments}) == 1


def test_drain_fits_the_grace_period(manifests):
    for deployment in manifests.deployments:
        drain = settings_from(manifests.variables(deployment)).drain_seconds
        assert drain + STOP_SECONDS < deployment.pod["terminationGracePeriodSeconds"]
        assert deployment.pod["enableServiceLinks"] is False


def test_an_apply_leaves_autoscaled_numbers_alone(manifests):
    scalers = manifests.all("HorizontalPodAutoscaler").values()
    scaled = {scaler["spec"]["scaleTargetRef"]["name"] for scaler in scalers}
    assert scaled == {d.name for d in manifests.deployments if "replicas" not in d.spec}
    assert scaled == {"fleetfire-gateway", "fleetfire-ai"}


def test_nats_fills_its_allowance_before_its_volume(manifests):
    (claim,) = manifests.nats.spec["volumeClaimTemplates"]
    allowance = manifests.variables(manifests.nats)["MAX_FILE_STORE"]
    volume = claim["spec"]["resources"]["requests"]["storage"]
    assert int(allowance.removesuffix("GB")) < int(volume.removesuffix("Gi"))


def test_network_policies_let_in_what_is_needed_and_no_more(manifests):
    nats, gateway = manifests.nats, manifests.behind("fleetfire-gateway")
    everyone = [None, *manifests.workloads]
    admitted = {
        (source, target, name)
        for source in everyone
        for target in manifests.workloads
        for name, port in target.ports.items()
        if manifests.lets_in(source, target, port)
    }
    assert admitted == {
        *((source, gateway, "http") for source in everyone),
        *((source, nats, "client") for source in manifests.services),
        *((source, bridge, "clients") for source in everyone for bridge in manifests.bridges),
        (nats, nats, "route"),
        (nats, nats, "monitor"),
    }


def test_every_service_is_scraped_under_the_job_name_that_the_alerts_use(manifests):
    (monitor,) = (monitor["spec"] for monitor in manifests.all("ServiceMonitor").values())
    (endpoint,) = monitor["endpoints"]
    (rule,) = manifests.all("NetworkPolicy")["fleetfire-scraping"]["spec"]["ingress"]
    jobs = {}
    for name, service in manifests.all("Service").items():
        if selects(monitor["selector"], labels := service["metadata"]["labels"]):
            workload = manifests.behind(name)
            (port,) = (port for port in service["spec"]["ports"] if port["name"] == endpoint["port"])
            assert port["targetPort"] == "ops"
            assert {"port": workload.ports["ops"]} in rule["ports"]
            jobs[labels[monitor["jobLabel"]]] = workload.name
    assert jobs == {deployment.name: deployment.name for deployment in manifests.deployments}
    assert set(jobs) <= {job["job_name"] for job in read_yaml("monitoring/prometheus.yml")["scrape_configs"]}


def test_alerts_and_dashboards_arrive_unchanged(manifests):
    assert manifests.all("PrometheusRule")["fleetfire"]["spec"] == read_yaml("monitoring/alerts.yml")
    dashboards = [
        json.loads(text)
        for config in manifests.all("ConfigMap").values()
        if "grafana_dashboard" in config["metadata"]["labels"]
        for text in config["data"].values()
    ]
    assert dashboards == [
        json.loads(p.read_bytes()) for p in sorted(ROOT.glob("monitoring/dashboards/*.json"))
    ]


def start_nats(rehearsal, manifests):
    nats = manifests.nats
    assert manifests.behind(nats.spec["serviceName"]) is nats
    (claim,) = nats.spec["volumeClaimTemplates"]
    mounts = {mount["name"]: mount["mountPath"] for mount in nats.container["volumeMounts"]}
    return [
        rehearsal.nats(
            f"{pod}.{nats.spec['serviceName']}",
            nats.container["args"],
            manifests.variables(nats, pod),
            files=manifests.mounted_files(nats),
            volume=mounts[claim["metadata"]["name"]],
        )
        for pod in (f"{nats.name}-{number}" for number in range(nats.spec["replicas"]))
    ]


def route_services(rehearsal, manifests):
    for name, service in manifests.all("Service").items():
        workload = manifests.behind(name)
        for port in service["spec"]["ports"]:
            target = workload.ports[port["targetPort"]]
            rehearsal.ports[name, port["port"]] = rehearsal.ports[workload.name, target]


def ingress_port(rehearsal, manifests):
    (ingress,) = manifests.all("Ingress").values()
    (rule,) = ingress["spec"]["rules"]
    assert all(tls["hosts"] == [rule["host"]] for tls in ingress["spec"].get("tls", ()))
    backend = rule["http"]["paths"][0]["backend"]["service"]
    ports = {
        port["name"]: port["port"] for port in manifests.all("Service")[backend["name"]]["spec"]["ports"]
    }
    return rehearsal.ports[backend["name"], ports[backend["port"]["name"]]]


async def test_containers_as_configured_pass_their_probes_and_play_with_a_nats_node_down(manifests, tmp_path):
    with Rehearsal(tmp_path) as rehearsal:
        route_services(rehearsal, manifests)
        nodes = start_nats(rehearsal, manifests)
        pods = {
            d.name: rehearsal.fleetfire(d.name, d.container["args"], manifests.variables(d))
            for d in manifests.deployments
        }
        running = [
            *((manifests.nats, node) for node in nodes),
            *((d, pods[d.name]) for d in manifests.deployments),
        ]
        for workload, container in running:
            for port, path in workload.probes():
                rehearsal.await_page(container, port, path)

        def passes(probe, change=("", "")):
            shell, flag, script = manifests.nats.container[probe]["exec"]["command"]
            script = rehearsal.localise(script.replace(*change), nodes[0].name)
            return (
                subprocess.run(
                    [shell, flag, script], env={"PATH": os.environ["PATH"]}, capture_output=True
                ).returncode
                == 0
            )

        wait_until(lambda: all(map(passes, ("startupProbe", "livenessProbe", "readinessProbe"))))
        assert not passes("readinessProbe", ("*3", "*4")), "A group that is short of a member passes."

        for scaler in manifests.all("HorizontalPodAutoscaler").values():
            pod = pods[scaler["spec"]["scaleTargetRef"]["name"]]
            (metric,) = (m["pods"]["metric"]["name"] for m in scaler["spec"]["metrics"] if "pods" in m)
            assert f"# TYPE {metric} gauge" in fetch(int(pod.env["FLEETFIRE_OPS_PORT"]), "/metrics")[1]

        for node in nodes:
            status = fetch(rehearsal.ports[node.name, manifests.nats.ports["monitor"]], "/varz")[1]
            assert json.loads(status)["auth_required"]
            assert not re.search("5e7bcd01|3f1a9c", node.log), "A password was logged."

        port = ingress_port(rehearsal, manifests)
        await play_the_ai(port)
        await play_through_bridges(
            **{name: rehearsal.ports[f"fleetfire-bridge-{name}", n] for name, n in BRIDGE_PORTS.items()}
        )
        first = urlsplit(settings_from(manifests.variables(manifests.deployments[0])).nats[0]).hostname
        next(node for node in nodes if node.name == first).stop()
        wait_until(lambda: fetch(port, "/api/v2/rooms/ABC234")[0] == 404)
        await play_the_ai(port)
