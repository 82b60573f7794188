"""The `udp` bridge: who is playing, who is waiting, and a room for each pair."""

import asyncio
import socket
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial

import structlog

from fleetfire import ClientError, Connection, Ended, Refused, Ticket, Unreachable
from fleetfire.settings import Settings
from fleetfire_bridges.bridge import Bridge
from fleetfire_bridges.leaving import seated
from fleetfire_bridges.metrics import BridgeMetrics
from fleetfire_bridges.quota import Quota
from fleetfire_bridges.udp import wire
from fleetfire_bridges.udp.port import Port, Sender
from fleetfire_bridges.udp.seat import ClientSeat

log = structlog.get_logger(__name__)

GAME = "streak"
# The clients let ships touch, and cannot say that one has sunk.
RULES = {"touching": True, "announce": "hit"}
PLAYER_NAME = "UDP player"
# A source address can be forged, so a flood must not become a flood of replies to someone else.
REPLIES_PER_SECOND = 50
_RETRY_SECONDS = 1


class _Replies:
    """How many more datagrams may be answered in this second, of those that are no part of a game."""

    def __init__(self) -> None:
        self._second = 0
        self._spent = 0

    def allow(self) -> bool:
        if (second := int(time.monotonic())) != self._second:
            self._second, self._spent = second, 0
        self._spent += 1
        return self._spent <= REPLIES_PER_SECOND


@dataclass
class _Client:
    sender: Sender
    seat: ClientSeat
    replies: _Replies = field(default_factory=_Replies)


class UdpBridge(Bridge):
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        super().__init__(settings)
        self._port = Port(listener, self._receive)
        self._metrics = BridgeMetrics("udp")
        seats = 1 if settings.udp_ai else 2
        self._quota = Quota(seats * settings.bridge_max_games, seats * settings.bridge_max_games_per_address)
        self._clients: dict[Sender, _Client] = {}
        self._waiting: tuple[_Client, asyncio.TimerHandle] | None = None
        self._replies_to_strangers = _Replies()

    async def start(self) -> None:
        await super().start()
        self._port.open()

    async def farewell(self) -> None:
        for client in list(self._clients.values()):
            client.seat.dismiss()
        self._port.close()

    def _receive(self, datagram: bytes, sender: Sender) -> None:
        message, client = wire.parse(datagram), self._clients.get(sender)
        if message is wire.Word.CONNECT and client is None:
            self._admit(sender)
        elif message is wire.Word.CONNECT:
            self._metrics.accepted.inc()
            self._reply(wire.CONNECT, sender)
        elif message is not None and client is not None and client.seat.hear(message):
            self._metrics.accepted.inc()
        else:
            self._metrics.invalid.inc()
            # Two servers would otherwise complain to each other for ever.
            if not datagram.startswith(b"ERROR"):
                self._reply(wire.INVALID, sender)

    def _reply(self, text: str, sender: Sender) -> None:
        client = self._clients.get(sender)
        if (client.replies if client else self._replies_to_strangers).allow():
            self._port.send(text, sender)

    def _admit(self, sender: Sender) -> None:
        if self._stopping or not self._quota.take(sender.host):
            self._metrics.refused.inc()
            self._reply(wire.FULL, sender)
            return
        self._metrics.accepted.inc()
        seat = ClientSeat(partial(self._port.send, to=sender), partial(self._forget, sender))
        client = self._clients[sender] = _Client(sender, seat)
        self._port.reserve(sender)
        self._port.send(wire.CONNECT, sender)
        if self.settings.udp_ai:
            self.tasks.spawn(self._host([client]))
        elif self._waiting is None:
            expiry = asyncio.get_running_loop().call_later(self.settings.bridge_idle_seconds, seat.dismiss)
            self._waiting = client, expiry
        else:
            self.tasks.spawn(self._host([self._end_wait(), client]))

    def _forget(self, sender: Sender) -> None:
        client = self._clients.pop(sender)
        self._port.release(sender)
        if self._waiting is not None and self._waiting[0] is client:
            self._end_wait()
            self._quota.give_back(sender.host)

    def _end_wait(self) -> _Client:
        assert self._waiting is not None
        (client, expiry), self._waiting = self._waiting, None
        expiry.cancel()
        return client

    async def _host(self, clients: Sequence[_Client]) -> None:
        seats = [client.seat for client in clients]
        self._metrics.games.inc()
        try:
            async with AsyncExitStack() as stack:
                connections = await self._open_room(seats, stack)
                async with asyncio.TaskGroup() as sides:
                    for seat, connection in zip(seats, connections, strict=True):
                        sides.create_task(seat.play(connection))
        except* Ended:
            pass
        except* ClientError as failures:
            log.warning("game given up", reason=str(failures.exceptions[0]))
        finally:
            self._metrics.games.dec()
            for client in clients:
                client.seat.dismiss()
                self._quota.give_back(client.sender.host)

    async def _open_room(self, seats: Sequence[ClientSeat], stack: AsyncExitStack) -> list[Connection]:
        patience = self.settings.bridge_idle_seconds
        create = partial(
            self.server.create,
            GAME,
            rules=RULES,
            name=PLAYER_NAME,
            ai=self.settings.udp_ai,
            turn_seconds=patience,
            read_seconds=patience,
        )
        host = await _retrying(create, seats, patience)
        connections = [await stack.enter_async_context(seated(self.server, host))]
        if len(seats) > 1:
            guest = await _retrying(
                partial(self.server.join, host.room_code, name=PLAYER_NAME), seats, patience
            )
            connections.append(await stack.enter_async_context(seated(self.server, guest)))
        log.info("game bridged", room=host.room_code)
        return connections


async def _retrying(
    ask: Callable[[], Awaitable[Ticket]], seats: Sequence[ClientSeat], seconds: float
) -> Ticket:
    """Wait out a busy or absent server. To a client, that is only an opponent who has not come yet."""
    deadline = time.monotonic() + seconds
    while not any(seat.done for seat in seats):
        try:
            return await ask()
        except (Unreachable, Refused) as error:
            pause: float = _RETRY_SECONDS
            if isinstance(error, Refused):
                if error.code not in ("rate-limited", "room-cap"):
                    raise
                pause = error.retry_after_seconds or pause
            if time.monotonic() + pause > deadline:
                raise
        await asyncio.sleep(pause)
    raise Ended("A player has gone.")
