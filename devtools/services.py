"""A `fleetfire serve`, `gateway`, `rooms`, `ai` or `bridge NAME` process."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from prometheus_client.parser import text_string_to_metric_families

from devtools import skewed
from devtools.ports import free_port
from devtools.probes import fetch
from devtools.process import Process


class Fleetfire(Process):
    """`settings` are named without `FLEETFIRE_`, in either case. A change applies at the next start."""

    def __init__(
        self,
        role: str,
        *,
        name: str | None = None,
        nats: Sequence[str] = (),
        server: str | None = None,
        settings: Mapping[str, object] | None = None,
        flags: Sequence[str] = (),
        directory: Path | None = None,
    ) -> None:
        self.role = role
        self.settings = dict(settings or {})
        self.ops_port = free_port()
        self.ops_url = f"http://127.0.0.1:{self.ops_port}"
        command = [sys.executable, "-m", "fleetfire_cli", *role.split(), *flags, "--ops-port", self.ops_port]
        if role not in ("rooms", "ai"):
            self.port = free_port()
            self.url = f"http://127.0.0.1:{self.port}"
            self.ws_url = f"ws://127.0.0.1:{self.port}"
            command += ["--port", self.port]
        if nats:
            command += ["--nats", nats if isinstance(nats, str) else ",".join(nats)]
        if server:
            command += ["--server", server]
        super().__init__(name or role.replace(" ", "-"), command, directory=directory)

    def use_python(self, python: Path) -> Self:
        """From the next start on, run the Fleetfire that is installed for another interpreter."""
        self.command[0] = str(python)
        return self

    def use_nats(self, urls: Sequence[str]) -> Self:
        """From the next start on."""
        self.command[self.command.index("--nats") + 1] = ",".join(urls)
        return self

    def skew_clock(self, seconds: float) -> Self:
        """Put its clock so far ahead. The first call applies at the next start, and later ones at once."""
        file = self.directory / f"{self.name}.skew"
        skewed.set_skew(file, seconds)
        if self.command[1] == "-m":
            # Without -P, devtools/nats.py would pass for the library.
            self.command[1:3] = ["-P", skewed.__file__, str(file)]
        return self

    @property
    def ready(self) -> bool:
        return fetch(self.ops_port, "/readyz")[0] == 200

    @property
    def alive(self) -> bool:
        return fetch(self.ops_port, "/healthz")[0] == 200

    def metrics(self) -> str:
        status, text = fetch(self.ops_port, "/metrics")
        assert status == 200, f"{self.name} answered {status} for /metrics."
        return text

    def metric(self, name: str, **labels: str) -> float:
        """The sum of the samples that have this name and these labels."""
        values = [
            sample.value
            for family in text_string_to_metric_families(self.metrics())
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        ]
        assert values, f"{self.name} has no {name} with {labels}."
        return sum(values)

    def environment(self) -> dict[str, str]:
        # A developer's own settings must not change what a test means.
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.upper().startswith(("FLEETFIRE_", "BATTLESHIP__"))
        }
        settings = {f"FLEETFIRE_{name.upper()}": str(value) for name, value in self.settings.items()}
        # Nor may a test's rooms end up in the developer's data folder.
        own = {"PYTHONUNBUFFERED": "1", "XDG_DATA_HOME": str(self.directory.absolute() / "data")}
        return inherited | own | settings | (self.env or {})
