"""The servers of a run: two of each service behind nginx on three NATS nodes, or one `fleetfire serve`."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

from benchmarks.chaos.stored_log import StoredLog, entries_in_nats, entries_in_sqlite
from devtools import Cluster, Fleetfire, NatsCluster, Nginx, Process
from devtools.relay import Relay

ROOM_LOG = "fleetfire-stream-rooms"
AI_QUEUE = "fleetfire-queue-ai_seats"

# All the players have one address. Every other limit and timeout is the default.
_SETTINGS = {
    "MAX_ROOMS": 10_000,
    "MAX_ROOMS_PER_ADDRESS": 10_000,
    "MAX_TOURNAMENTS_PER_ADDRESS": 200,
    "CREATE_ROOM_PERMITS_PER_MINUTE": 100_000,
    "CONNECT_PERMITS_PER_MINUTE": 100_000,
}
_LIMITED_ACCOUNT = """
    accounts {{ club {{ jetstream {{ max_file: {} }}, users: [{{user: anyone, password: unused}}] }} }}
    no_auth_user: anyone
"""


def _settings(ai_pause_seconds: float) -> dict[str, int]:
    return _SETTINGS | {"AI_MOVE_DELAY_MS": round(ai_pause_seconds * 1000)}


class Replicated:
    """With `separable`, every link between two of its processes goes through a relay."""

    def __init__(
        self, directory: Path, ai_pause_seconds: float, *, separable: bool, store_bytes: int | None
    ) -> None:
        self._stack = ExitStack()
        self._separable = separable
        # By the process that connects, and the one that listens.
        self.relays: dict[tuple[Process, Process], Relay] = {}
        config = _LIMITED_ACCOUNT.format(store_bytes) if store_bytes else ""
        self.nats = NatsCluster(directory=directory, separable=separable, announces=False, config=config)
        self.cluster = cluster = Cluster(
            gateways=2, rooms=2, nats=self.nats, settings=_settings(ai_pause_seconds), directory=directory
        )
        self.proxy = proxy = Nginx(directory=directory)
        proxy.gateways = [f"http://{self._link(proxy, each, each.port)}" for each in cluster.gateways]
        for _ in range(2):
            ai = cluster.add("ai", server=proxy.url)
            ai.command[ai.command.index(proxy.url)] = f"http://{self._link(ai, proxy, proxy.port)}"
        for each in cluster.services:
            each.use_nats([f"nats://{self._link(each, node, node.port)}" for node in self.nats.nodes])
        self.url = proxy.url
        self.log = StoredLog(lambda streams: entries_in_nats(self.nats.urls, streams))

    @property
    def processes(self) -> list[Process]:
        return [*self.nats.nodes, *self.cluster.services, self.proxy]

    def __enter__(self) -> Self:
        with self._stack as stack:
            stack.enter_context(self.proxy)
            stack.enter_context(self.cluster)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _link(self, source: Process, target: Process, port: int) -> str:
        """The address at which one process reaches another."""
        if self._separable:
            relay = self.relays[source, target] = self._stack.enter_context(closing(Relay(port)))
            port = relay.port
        return f"127.0.0.1:{port}"


class Embedded:
    def __init__(self, directory: Path, ai_pause_seconds: float) -> None:
        data = directory / "store"
        self.serve = Fleetfire(
            "serve", flags=["--data", str(data)], settings=_settings(ai_pause_seconds), directory=directory
        )
        self.url = self.serve.url
        self.log = StoredLog(lambda streams: entries_in_sqlite(data / "store.sqlite", streams))

    def __enter__(self) -> Self:
        self.serve.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self.serve.__exit__()


Deployment = Replicated | Embedded
