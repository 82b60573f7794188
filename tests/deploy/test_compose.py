"""docker-compose.yml, held against the files and programs that it names."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import PurePosixPath
from urllib.parse import urlsplit

import httpx
import pytest
from typer.testing import CliRunner

from devtools import find_program, wait_until
from devtools.programs import ROOT
from fleetfire_cli.assembly import STOP_SECONDS
from fleetfire_cli.main import app
from fleetfire_cli.roles import BRIDGE_PORTS
from tests.deploy.dns import name_server
from tests.deploy.files import compose_services, read_yaml, settings_from
from tests.deploy.rehearsal import Rehearsal, play_the_ai, play_through_bridges

SERVICES = compose_services()
OURS = [name for name, service in SERVICES.items() if "build" in service]
BRIDGES = [f"bridge-{name}" for name in BRIDGE_PORTS]
OPTIONAL = ["console", *BRIDGES]
DOT_ENV = {"FLEETFIRE_ADMIN_TOKEN": "0123456789abcdef"}


def mounts(service):
    """For each place in the container, what is mounted there."""
    return dict(reversed(volume.split(":")[:2]) for volume in SERVICES[service].get("volumes", ()))


def mounted(service, path):
    path = PurePosixPath(path)
    place = next(place for place in mounts(service) if path.is_relative_to(place))
    return ROOT / mounts(service)[place] / path.relative_to(place)


def inner_port(service):
    (published,) = SERVICES[service]["ports"]
    return int(published.rpartition(":")[2].removesuffix("/udp"))


def test_every_service_is_pinned_checked_and_given_files_that_exist():
    for name, service in SERVICES.items():
        assert name in OURS or re.search(r":v?\d+\.\d+\.\d+", service["image"])
        assert service["healthcheck"]["test"]
        for source in mounts(name).values():
            assert not source.startswith(".") or (ROOT / source).exists()


def test_only_the_game_and_its_bridges_are_open_to_the_network():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}
    assert set(published) == {"proxy", "prometheus", "grafana", "console", *BRIDGES}
    assert all(
        port.startswith("127.0.0.1:")
        for name in ("prometheus", "grafana", "console")
        for port in published[name]
    )


def test_console_and_bridges_are_optional_and_each_bridge_publishes_the_port_that_its_clients_know():
    assert [name for name, service in SERVICES.items() if "profiles" in service] == OPTIONAL
    for name, port in BRIDGE_PORTS.items():
        service = SERVICES[f"bridge-{name}"]
        assert inner_port(f"bridge-{name}") == settings_from(service["environment"]).port == port
        assert service["ports"][0].endswith("/udp") == (name == "udp")


@pytest.mark.parametrize("name", OURS)
def test_service_has_time_to_stop(name):
    drain = settings_from(SERVICES[name]["environment"]).drain_seconds
    assert drain + STOP_SECONDS < int(SERVICES[name]["stop_grace_period"].removesuffix("s"))


def test_prometheus_finds_its_rules_and_every_ops_port():
    config = read_yaml(mounted("prometheus", "/etc/prometheus/prometheus.yml"))
    (rules,) = config["rule_files"]
    assert mounted("prometheus", PurePosixPath("/etc/prometheus", rules)).is_file()
    scraped = {
        (name, search["port"])
        for job in config["scrape_configs"]
        for search in job.get("dns_sd_configs", ())
        for name in search["names"]
    }
    assert scraped == {(name, settings_from(SERVICES[name]["environment"]).ops_port) for name in OURS}


def test_grafana_finds_prometheus_and_the_dashboards():
    provisioning = mounted("grafana", "/etc/grafana/provisioning")
    (source,) = [s for path in provisioning.glob("datasources/*") for s in read_yaml(path)["datasources"]]
    assert source["url"] == f"http://prometheus:{inner_port('prometheus')}"
    (provider,) = [p for path in provisioning.glob("dashboards/*") for p in read_yaml(path)["providers"]]
    assert list(mounted("grafana", provider["options"]["path"]).glob("*.json"))


class Compose(Rehearsal):
    """One of each service, but for the monitoring."""

    def up(self, *, bridges=False):
        self.gateway_addresses = ["127.0.0.1"]
        nats = self._start_nats()
        self.ours = {name: self.replica(name) for name in OURS if bridges or name not in OPTIONAL}
        self._await_wget(nats)
        for container in self.ours.values():
            wait_until(lambda container=container: self.is_healthy(container), what=container.name)
        self._await_wget(self._start_proxy())
        self.port = self.ports["proxy", inner_port("proxy")]

    def replica(self, name, **overrides):
        return self.fleetfire(
            name, SERVICES[name]["command"], SERVICES[name]["environment"] | DOT_ENV, **overrides
        )

    def is_healthy(self, container):
        _, python, *arguments = SERVICES[container.name]["healthcheck"]["test"]
        assert python == "python3"
        check = subprocess.run([sys.executable, *arguments], env=container.env, stderr=subprocess.DEVNULL)
        return check.returncode == 0

    def _await_wget(self, container):
        url = urlsplit(SERVICES[container.name]["healthcheck"]["test"][-1])
        self.await_page(container, url.port, url.path)

    def _start_nats(self):
        places = {source: place for place, source in mounts("nats").items()}
        volume = places.pop("nats")
        files = {place: (ROOT / source).read_text() for source, place in places.items()}
        return self.nats("nats", SERVICES["nats"]["command"], {}, files=files, volume=volume)

    def _start_proxy(self):
        dns_port = self.enter_context(name_server("gateway", self.gateway_addresses))
        text = self.localise(mounted("proxy", "/etc/nginx/nginx.conf").read_text(), "proxy")
        # Its own look-up is part of what is tested.
        text = text.replace("http://127.0.0.1:", "http://gateway:")
        text = text.replace("resolver 127.0.0.11 ", f"resolver 127.0.0.1:{dns_port} ")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        text = text.replace("http {", "http {" + "".join(f"{kind}_temp_path {kind};" for kind in kinds))
        config = self.folder / "nginx.conf"
        config.write_text(f"daemon off; master_process off; pid nginx.pid;\n{text}")
        return self.start(
            "proxy", [find_program("nginx"), "-p", self.folder, "-e", "stderr", "-c", config], {}
        )


@pytest.mark.parametrize("name", OURS)
def test_command_exists(name):
    assert CliRunner().invoke(app, [*SERVICES[name]["command"], "--help"]).exit_code == 0


@pytest.mark.deploy
async def test_services_as_configured_turn_healthy_and_play_through_the_proxy(tmp_path):
    with Compose(tmp_path) as compose:
        compose.up(bridges=True)
        await play_the_ai(compose.port)
        ports = {name: compose.ports[f"bridge-{name}", inner_port(f"bridge-{name}")] for name in BRIDGE_PORTS}
        await play_through_bridges(**ports)
        compose.ours["rooms"].kill()
        wait_until(lambda: not compose.is_healthy(compose.ours["gateway"]))


@pytest.mark.deploy
def test_proxy_tells_players_apart_whatever_they_say_of_themselves(tmp_path):
    def open_room(address, claimed):
        with httpx.Client(transport=httpx.HTTPTransport(local_address=address), trust_env=False) as client:
            url = f"http://127.0.0.1:{compose.port}/api/v2/rooms"
            return client.post(url, headers={"X-Forwarded-For": claimed}).status_code

    with Compose(tmp_path) as compose:
        compose.up()
        permits = settings_from(SERVICES["rooms"]["environment"]).create_room_permits_per_minute
        answers = [open_room("127.0.0.2", f"203.0.113.{n}") for n in range(permits + 1)]
        assert answers == [201] * permits + [429]
        assert open_room("127.0.0.3", "127.0.0.2") == 201


@pytest.mark.deploy
def test_proxy_follows_gateways_that_come_and_go_while_it_runs(tmp_path):
    def open_room():
        return httpx.post(f"http://127.0.0.1:{compose.port}/api/v2/rooms", trust_env=False).status_code

    def newcomer_has_served():
        httpx.get(f"http://127.0.0.1:{compose.port}/api/v2/games", trust_env=False).raise_for_status()
        ops = f"http://127.0.0.2:{newcomer.env['FLEETFIRE_OPS_PORT']}"
        metrics = httpx.get(f"{ops}/metrics", trust_env=False).text
        return re.search(r'fleetfire_http_responses_total\{code="200"\} [1-9]', metrics)

    with Compose(tmp_path) as compose:
        compose.up()
        newcomer = compose.replica("gateway", FLEETFIRE_HOST="127.0.0.2")
        wait_until(lambda: newcomer.log.count('"ready"') == 2)
        compose.gateway_addresses.append("127.0.0.2")
        wait_until(newcomer_has_served)

        # Its address is still listed.
        compose.ours["gateway"].kill()
        assert [open_room() for _ in range(20)] == [201] * 20


@pytest.mark.deploy
def test_compose_accepts_the_file_and_passes_on_the_operators_settings(tmp_path):
    def config(*flags):
        command = [find_program("docker-compose"), *flags, "config", "--format", "json"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)["services"]

    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    assert config()["proxy"]["ports"][0]["published"] == "8080"
    assert not set(config()) & set(BRIDGES)
    assert set(config("--profile", "udp")) & set(BRIDGES) == {"bridge-udp"}

    (tmp_path / ".env").write_text("GAME_PORT=80\nFLEETFIRE_MAX_ROOMS=7\n")
    services = config("--profile", "bridges", "--profile", "console")
    assert services["proxy"]["ports"][0]["published"] == "80"
    assert [settings_from(services[name]["environment"]).max_rooms for name in OURS] == [7] * len(OURS)
