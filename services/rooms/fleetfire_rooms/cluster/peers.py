"""This replica among the others: its heartbeat, and which rooms are its to look after."""

import asyncio

from msgspec import msgpack

from fleetfire.clock import Clock
from fleetfire.server.broker import Broker
from fleetfire.server.rpc.messages import REPLICA_BEATS, Beat, inbox_of
from fleetfire.server.rpc.replicas import SILENT_SECONDS, Replicas
from fleetfire_rooms.storage.records import RECORD_VERSION


class Peers:
    """A room is ours when gateways send its requests here. This only shares out work."""

    def __init__(self, broker: Broker, own_id: str, clock: Clock) -> None:
        self._broker = broker
        self._id = own_id
        self._clock = clock
        self._inbox = inbox_of(own_id)
        self._replicas = Replicas()
        self._known_at = float("inf")

    @property
    def changes(self) -> int:
        return self._replicas.changes

    @property
    def are_known(self) -> bool:
        """Whether every replica has had time to be heard."""
        return asyncio.get_running_loop().time() >= self._known_at

    @property
    def has_older(self) -> bool:
        return self._replicas.has_older

    def owns(self, code: str) -> bool:
        return self._replicas.subject_for(code, 0) == self._inbox

    def hear(self, data: bytes) -> None:
        now = asyncio.get_running_loop().time()
        self._known_at = min(self._known_at, now + SILENT_SECONDS)
        self._replicas.hear(msgpack.decode(data, type=Beat), now)

    def forget_silent(self) -> None:
        self._replicas.forget_silent(asyncio.get_running_loop().time())

    async def beat(self, epoch: int = 0, *, leaving: bool = False) -> None:
        beat = Beat(self._id, epoch, leaving, record_version=RECORD_VERSION, at=self._clock())
        await self._broker.publish(REPLICA_BEATS, msgpack.encode(beat))
