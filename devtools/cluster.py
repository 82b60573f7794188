"""A whole deployment: NATS, gateways, rooms and AI, each in a process of its own."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from devtools.nats import NatsCluster, NatsNode
from devtools.process import check_logs, scratch_directory
from devtools.services import Fleetfire

# Every test comes from one address, and plays faster than a person.
RAISED_LIMITS = {
    "MAX_ROOMS": 100_000,
    "MAX_ROOMS_PER_ADDRESS": 100_000,
    "CREATE_ROOM_PERMITS_PER_MINUTE": 1_000_000,
    "CONNECT_PERMITS_PER_MINUTE": 1_000_000,
    "MESSAGES_PER_SECOND": 10_000,
    "MESSAGE_BURST": 10_000,
    "AI_MOVE_DELAY_MS": 0,
    # A socket stays on the gateway that it was put on.
    "BALANCE_SOCKETS": False,
}


class Cluster:
    """Has the product's defaults but for `settings`, and as many stream replicas as NATS nodes.

    `nats` is a node or cluster, not yet started, to use in place of `nats_nodes` plain ones.
    Logs stay in `directory`. On the way out every process is stopped, and a logged traceback is an error.
    """

    def __init__(
        self,
        *,
        gateways: int = 1,
        rooms: int = 1,
        ai: int = 0,
        nats_nodes: int = 1,
        nats: NatsNode | NatsCluster | None = None,
        settings: Mapping[str, object] | None = None,
        directory: Path | None = None,
    ) -> None:
        self.directory = Path(directory or scratch_directory())
        if nats is None and nats_nodes > 1:
            nats = NatsCluster(nats_nodes, directory=self.directory)
        self.nats = nats or NatsNode(directory=self.directory)
        self.nats_nodes = self.nats.nodes if isinstance(self.nats, NatsCluster) else [self.nats]
        self.settings = {"STREAM_REPLICAS": min(len(self.nats_nodes), 3)} | dict(settings or {})
        self.nats_urls = self.nats.urls
        self.gateways: list[Fleetfire] = []
        self.rooms: list[Fleetfire] = []
        self.ai: list[Fleetfire] = []
        for role in ["gateway"] * gateways + ["rooms"] * rooms + ["ai"] * ai:
            self.add(role)

    @property
    def urls(self) -> list[str]:
        return [gateway.url for gateway in self.gateways]

    @property
    def url(self) -> str:
        return self.urls[0]

    @property
    def services(self) -> list[Fleetfire]:
        return [*self.gateways, *self.rooms, *self.ai]

    def add(
        self, role: str, *, settings: Mapping[str, object] | None = None, server: str | None = None
    ) -> Fleetfire:
        """One more replica. If the cluster is already running, call its `start`."""
        replicas = {"gateway": self.gateways, "rooms": self.rooms, "ai": self.ai}[role]
        if role == "ai" and server is None:
            server = self.urls[len(replicas) % len(self.urls)]
        service = Fleetfire(
            role,
            name=f"{role}-{len(replicas)}",
            nats=self.nats_urls,
            server=server,
            settings=self.settings | dict(settings or {}),
            directory=self.directory,
        )
        replicas.append(service)
        return service

    def wait_ready(self) -> None:
        for service in self.services:
            service.wait_ready()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(self.nats)
            stack.callback(self._kill_services)
            for service in self.services:
                service.start(wait=False)
            self.wait_ready()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._stack:
            # Callers before those they call, so that each can hand over what it holds.
            for replicas in (self.ai, self.gateways, self.rooms):
                for service in replicas:
                    service.terminate()
                for service in replicas:
                    service.stop()
            check_logs(self.services)

    def _kill_services(self) -> None:
        for service in self.services:
            service.kill()
