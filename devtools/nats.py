"""Real NATS servers: one node, or a cluster."""

import json
import re
import shutil
import signal
import subprocess
from contextlib import suppress
from functools import cache
from itertools import permutations
from pathlib import Path
from typing import Any, Self

from devtools.ports import free_port
from devtools.probes import ask_jetstream, fetch
from devtools.process import Process, check_logs, scratch_directory
from devtools.programs import find_program
from devtools.relay import Relay, Way
from devtools.waiting import wait_until

SHIPPED_VERSION = "2.15"
NATS_VERSIONS = ("2.9", "2.10", SHIPPED_VERSION)

_FOUNDING_ATTEMPTS = 4
# Forming takes about a second, or never happens.
_FOUNDING_SECONDS = 5


@cache
def version_of(program: str) -> tuple[int, ...]:
    text = subprocess.run([program, "--version"], capture_output=True, text=True, check=True).stdout
    return tuple(int(number) for number in re.findall(r"\d+", text)[:3])


def nats_program(version: str | None) -> str:
    """The server of one of `NATS_VERSIONS`, or with None the system's own."""
    return find_program(f"nats-server-{version}" if version else "nats-server")


def cluster_program() -> str:
    return nats_program(SHIPPED_VERSION)


class NatsNode(Process):
    """`config` is more text for the server's configuration file, and `jetstream` holds the options of that
    block, such as `max_file_store`: bytes, or text like `4MB`. A change to either applies at the next start.
    """

    def __init__(
        self,
        name: str = "nats",
        *,
        directory: Path | None = None,
        jetstream: bool = True,
        max_file_store: int | str | None = None,
        domain: str | None = None,
        config: str = "",
        version: str | None = None,
        program: str | None = None,
    ) -> None:
        super().__init__(name, [program or nats_program(version)], directory=directory)
        self.port, self.monitor_port = free_port(), free_port()
        self.url = f"nats://127.0.0.1:{self.port}"
        self.urls = [self.url]
        self.store = self.directory / f"{name}-store"
        self.config = config
        self.jetstream = {
            "store_dir": json.dumps(str(self.store)),
            "max_file_store": max_file_store,
            "domain": domain,
        }
        self._has_jetstream = jetstream
        self._config_path = self.directory / f"{name}.conf"
        self.command += ["--config", str(self._config_path)]

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        self.wipe()

    @property
    def ready(self) -> bool:
        return fetch(self.monitor_port, "/healthz")[0] == 200

    def start(self, *, wait: bool = True) -> Self:
        self._write_config()
        return super().start(wait=wait)

    def reload(self) -> None:
        """Apply a changed `config` without a restart."""
        self._write_config()
        reloads = self.log.count("Reloaded server configuration")
        self.signal(signal.SIGHUP)
        wait_until(lambda: self.log.count("Reloaded server configuration") > reloads)

    def _write_config(self) -> None:
        options = ", ".join(f"{name}: {value}" for name, value in self.jetstream.items() if value is not None)
        lines = [
            f"server_name: {self.name}",
            f"listen: 127.0.0.1:{self.port}",
            f"http: 127.0.0.1:{self.monitor_port}",
            f"jetstream {{ {options} }}" if self._has_jetstream else "",
            self.config,
        ]
        self._config_path.write_text("\n".join(lines) + "\n")

    def wipe(self) -> None:
        """Delete all that it has stored."""
        assert not self.running
        shutil.rmtree(self.store, ignore_errors=True)

    def monitor(self, path: str) -> Any:
        """A monitoring page, such as `/jsz` or `/varz`; empty if the server does not answer."""
        status, body = fetch(self.monitor_port, path)
        return json.loads(body) if status == 200 else {}

    def streams(self) -> dict[str, Any]:
        """This node's view of its streams, by name."""
        accounts = self.monitor("/jsz?streams=1&config=1&consumers=1").get("account_details", [])
        return {stream["name"]: stream for account in accounts for stream in account.get("stream_detail", [])}


class NatsCluster:
    """`config` and `max_file_store` are each node's. With `separable`, a node can be cut off.

    Unless it `announces` its nodes, a client knows only the addresses that it was given.
    """

    def __init__(
        self,
        size: int = 3,
        *,
        directory: Path | None = None,
        version: str = SHIPPED_VERSION,
        max_file_store: int | str | None = None,
        config: str = "",
        separable: bool = False,
        announces: bool = True,
    ) -> None:
        directory = directory or scratch_directory()
        ports = [free_port() for _ in range(size)]
        pairs = permutations(range(size), 2) if separable else ()
        self._relays = {(source, target): Relay(ports[target]) for source, target in pairs}
        self.nodes = [
            NatsNode(
                f"nats-{index}",
                directory=directory,
                version=version,
                max_file_store=max_file_store,
                config=f"{self._routing(index, ports, announces)}\n{config}",
            )
            for index in range(size)
        ]
        self.urls = [node.url for node in self.nodes]

    def __enter__(self) -> Self:
        try:
            self._found()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        for node in self.nodes:
            node.wipe()
        for relay in self._relays.values():
            relay.close()
        check_logs(self.nodes)

    def start(self, *, wait: bool = True) -> Self:
        """Start the nodes that are not running."""
        for node in self.nodes:
            if not node.running:
                node.start(wait=False)
        if wait:
            self.wait_ready()
        return self

    def wait_ready(self) -> None:
        for node in self.nodes:
            node.wait_ready()
        wait_until(self._has_formed, what="the NATS cluster to form")

    def kill(self) -> None:
        for node in self.nodes:
            node.kill()

    def leader(self, stream: str) -> NatsNode:
        """The node that leads a stream, such as `fleetfire-stream-NAME`. Waits for there to be one."""

        def find() -> NatsNode | None:
            for node in self.nodes:
                if (
                    node.running
                    and node.streams().get(stream, {}).get("cluster", {}).get("leader") == node.name
                ):
                    return node
            return None

        return wait_until(find, what=f"a leader of {stream}")

    def links(self, node: NatsNode, other: NatsNode) -> list[tuple[Relay, Way]]:
        """The relays between two nodes, each with its way from the first to the second."""
        assert self._relays, "The cluster is not separable."
        here, there = self.nodes.index(node), self.nodes.index(other)
        return [(self._relays[here, there], "up"), (self._relays[there, here], "down")]

    def cut_off(self, node: NatsNode) -> None:
        """Silence its links to the other nodes. Its clients still reach it."""
        for other in self.nodes:
            for relay, _ in self.links(node, other) if other is not node else ():
                relay.cut()

    def mend(self) -> None:
        for relay in self._relays.values():
            relay.mend()

    def _routing(self, index: int, ports: list[int], announces: bool) -> str:
        targets, advertise = ports, ""
        if self._relays:
            targets = [relay.port for (source, _), relay in self._relays.items() if source == index]
            # Nodes tell each other where they listen. This port is closed, so they keep to the relays.
            advertise = f', advertise: "127.0.0.1:{free_port()}"'
        if not announces:
            advertise += ", no_advertise: true"
        routes = json.dumps([f"nats://127.0.0.1:{port}" for port in targets])
        return f"cluster {{ name: fleetfire, listen: 127.0.0.1:{ports[index]}, routes: {routes}{advertise} }}"

    def _found(self) -> None:
        """Now and then two new 2.10 nodes form a cluster and leave the third out. Then start afresh."""
        for _ in range(_FOUNDING_ATTEMPTS - 1):
            self.start(wait=False)
            with suppress(AssertionError):
                wait_until(self._has_formed, timeout=_FOUNDING_SECONDS)
                return
            self.kill()
            for node in self.nodes:
                node.wipe()
        self.start()

    def _has_formed(self) -> bool:
        """Nodes call themselves healthy before a stream can be placed on them all, so try to place one."""
        port = self.nodes[0].port
        if not self.nodes[0].monitor("/jsz").get("meta_cluster", {}).get("leader"):
            return False
        probe = {"name": "probe", "storage": "memory", "num_replicas": min(len(self.nodes), 5)}
        if "config" not in ask_jetstream(port, "STREAM.CREATE.probe", probe):
            return False
        return bool(ask_jetstream(port, "STREAM.DELETE.probe").get("success"))
