"""A real Prometheus that scrapes Fleetfire's processes, under the job names and alerts that we ship."""

import json
import shutil
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlencode

from devtools.ports import free_port
from devtools.probes import fetch
from devtools.process import Process
from devtools.programs import ROOT, find_program
from devtools.services import Fleetfire
from devtools.waiting import TIMEOUT_SECONDS, wait_until

ALERTS = ROOT / "monitoring" / "alerts.yml"


class Prometheus(Process):
    """It first scrapes about five seconds after its start, so start it before the `services`."""

    def __init__(
        self,
        services: Iterable[Fleetfire],
        *,
        interval_ms: int = 500,
        port: int | None = None,
        directory: Path | None = None,
    ) -> None:
        super().__init__("prometheus", [find_program("prometheus")], directory=directory)
        self.services = list(services)
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._interval = f"{interval_ms}ms"
        self._config_path = self.directory / "prometheus.yml"
        self._store = self.directory / "prometheus-store"
        self.command += [
            f"--config.file={self._config_path}",
            f"--storage.tsdb.path={self._store}",
            f"--web.listen-address=127.0.0.1:{self.port}",
        ]

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        shutil.rmtree(self._store, ignore_errors=True)

    @property
    def ready(self) -> bool:
        return fetch(self.port, "/-/ready")[0] == 200

    def start(self, *, wait: bool = True) -> Self:
        jobs = defaultdict(list)
        for service in self.services:
            jobs[f"fleetfire-{service.role}"].append(f"127.0.0.1:{service.ops_port}")
        config = {
            "global": {"scrape_interval": self._interval, "evaluation_interval": self._interval},
            "rule_files": [str(ALERTS)],
            "scrape_configs": [
                {"job_name": job, "static_configs": [{"targets": targets}]} for job, targets in jobs.items()
            ],
        }
        # JSON is YAML too.
        self._config_path.write_text(json.dumps(config, indent=2))
        return super().start(wait=wait)

    def wait_scraped(self) -> None:
        """Until every service has been seen ready, so that a rate has a sample to start from."""
        ready = "count(min by (instance) (fleetfire_ready) == 1)"
        wait_until(lambda: self.value(ready) == len(self.services), what="Prometheus to see every service")

    def api(self, path: str, **parameters: object) -> Any:
        status, body = fetch(self.port, f"/api/v1/{path}?{urlencode(parameters)}", timeout=TIMEOUT_SECONDS)
        assert status == 200, f"Prometheus answered {status} to {parameters}: {body}"
        return json.loads(body)["data"]

    def query(self, expression: str) -> list[tuple[dict[str, str], float]]:
        """The labels and value of each series, as they are now."""
        result = self.api("query", query=expression)["result"]
        return [(series["metric"], float(series["value"][1])) for series in result]

    def value(self, expression: str) -> float | None:
        """The value of a query that has one series, or None if it has none."""
        result = self.query(expression)
        assert len(result) <= 1, f"{expression} has several series: {result}"
        return result[0][1] if result else None
