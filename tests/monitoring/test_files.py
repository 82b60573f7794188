import re
import subprocess

import pytest
import yaml

from devtools import find_program
from fleetfire_cli.roles import BRIDGE_PORTS, OPS_PORTS
from monitoring.generator.boards import BOARDS
from monitoring.generator.layout import OUTPUT
from tests.monitoring.shipped import DASHBOARDS, MANUAL, MONITORING, RULES


def test_dashboards_are_what_the_generator_writes():
    committed = {path.name: path.read_text() for path in OUTPUT.iterdir()}
    assert committed == {board.file_name: board.to_json() for board in BOARDS}, "Run `make dashboards`."


@pytest.mark.parametrize("name", sorted(DASHBOARDS))
def test_panels_tile_the_grid_with_no_gap_or_overlap(name):
    panels = DASHBOARDS[name]["panels"]
    covered = [
        (y, x)
        for place in (panel["gridPos"] for panel in panels)
        for y in range(place["y"], place["y"] + place["h"])
        for x in range(place["x"], place["x"] + place["w"])
    ]
    assert sorted(covered) == [(y, x) for y in range(max(covered)[0] + 1) for x in range(24)]
    assert len({panel["id"] for panel in panels}) == len(panels)


def test_panels_ask_the_provisioned_data_source():
    [source] = yaml.safe_load((MONITORING / "grafana/datasources/prometheus.yml").read_text())["datasources"]
    panels = [panel for dashboard in DASHBOARDS.values() for panel in dashboard["panels"]]
    asked = {target["datasource"]["uid"] for panel in panels for target in panel.get("targets", ())}
    assert asked == {source["uid"]}


def test_prometheus_configuration_is_valid_and_names_each_services_ops_port():
    path = MONITORING / "prometheus.yml"
    check = [find_program("promtool"), "check", "config", "--lint=all", "--lint-fatal", path]
    checked = subprocess.run(check, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    found = {
        job["job_name"]: (lookup["names"], lookup["port"])
        for job in yaml.safe_load(path.read_text())["scrape_configs"]
        for lookup in job["dns_sd_configs"]
    }
    ports = {role: OPS_PORTS[role] for role in ("gateway", "rooms", "ai", "console")}
    ports |= {f"bridge-{name}": OPS_PORTS[name] for name in BRIDGE_PORTS}
    assert found == {f"fleetfire-{host}": ([host], port) for host, port in ports.items()}


def test_each_alert_has_a_runbook_entry_with_its_severity():
    entries = re.findall(r"^### (Fleetfire\w+)\n\n(\w+)", MANUAL, re.MULTILINE)
    assert entries == [(name, rule["labels"]["severity"].title()) for name, rule in RULES.items()]
    for name, rule in RULES.items():
        assert rule["annotations"]["runbook"] == f"docs/operations/monitoring.md#{name.lower()}"
        assert rule["annotations"]["runbook_url"].endswith(f"}}}}/operations/monitoring.md#{name.lower()}")
