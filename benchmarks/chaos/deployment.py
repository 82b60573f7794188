"""Two of each service behind nginx, on three NATS nodes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from devtools import Cluster, NatsCluster, Nginx, Process

# The whole crowd has one address. Every other limit and timeout is the default.
_SETTINGS = {
    "MAX_ROOMS": 10_000,
    "MAX_ROOMS_PER_ADDRESS": 10_000,
    "CREATE_ROOM_PERMITS_PER_MINUTE": 100_000,
    "CONNECT_PERMITS_PER_MINUTE": 100_000,
}


@dataclass(frozen=True)
class Deployment:
    cluster: Cluster
    proxy: Nginx

    @property
    def processes(self) -> list[Process]:
        return [*self.cluster.nats_nodes, *self.cluster.services, self.proxy]

    def leader(self, stream: str) -> Process:
        assert isinstance(self.cluster.nats, NatsCluster)
        return self.cluster.nats.leader(stream)


@contextmanager
def deployed(directory: Path, *, ai_pause_seconds: float) -> Iterator[Deployment]:
    settings = _SETTINGS | {"AI_MOVE_DELAY_MS": round(ai_pause_seconds * 1000)}
    cluster = Cluster(gateways=2, rooms=2, nats_nodes=3, settings=settings, directory=directory)
    proxy = Nginx(cluster.gateways, directory=directory)
    for _ in range(2):
        cluster.add("ai", server=proxy.url)
    with proxy, cluster:
        yield Deployment(cluster, proxy)
