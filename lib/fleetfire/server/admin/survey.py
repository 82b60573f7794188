"""Asking every replica what it holds. None does any work for an operator until one asks."""

import asyncio
import secrets
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import version
from typing import Generic, TypeVar

from msgspec import DecodeError, Struct, msgpack

from fleetfire.server.admin.reports import ReplicaReport, RoomReport
from fleetfire.server.broker import Broker, Subscription
from fleetfire.server.tasks import Tasks

SURVEY = "survey"
# A few milliseconds' work, which is as long as a move waits for it.
ROOMS_PER_ANSWER = 250
# How long to listen for replicas that have never answered: in the first survey, and in each later one.
FIRST_LISTEN_SECONDS = 0.5
LISTEN_SECONDS = 0.05
# For one that answered last time. After this it is taken to be gone.
PATIENCE_SECONDS = 1.5

T = TypeVar("T")


class _Question(Struct):
    inbox: str
    number: int
    wants_rooms: bool


class _Answer(Struct):
    number: int
    replica: ReplicaReport
    rooms: list[RoomReport]
    is_last: bool


class Respondent(Generic[T]):
    """`held` gives a replica's sockets, rooms or seats. With `report`, each of them can be listed."""

    def __init__(
        self,
        broker: Broker,
        service: str,
        own_id: str,
        held: Callable[[], Sequence[T]],
        report: Callable[[T], RoomReport] | None = None,
    ) -> None:
        self._broker = broker
        self._identity = (own_id, service, socket.gethostname(), version("fleetfire"))
        self._held = held
        self._report = report
        self._tasks = Tasks()
        self._subscription: Subscription | None = None

    async def start(self) -> None:
        self._subscription = await self._broker.subscribe(SURVEY, self._hear)

    async def stop(self) -> None:
        if self._subscription:
            await self._subscription.cancel()
        await self._tasks.cancel()

    def _hear(self, data: bytes) -> None:
        self._tasks.spawn(self._answer(msgpack.decode(data, type=_Question)))

    async def _answer(self, question: _Question) -> None:
        held = self._held()
        replica = ReplicaReport(*self._identity, len(held), time.process_time(), time.monotonic())

        async def send(rooms: list[RoomReport], *, is_last: bool) -> None:
            answer = _Answer(question.number, replica, rooms, is_last)
            await self._broker.publish(question.inbox, msgpack.encode(answer))

        if self._report and question.wants_rooms:
            for start in range(0, len(held), ROOMS_PER_ANSWER):
                await send(list(map(self._report, held[start : start + ROOMS_PER_ANSWER])), is_last=False)
                await asyncio.sleep(0)
        await send([], is_last=True)


class Findings(Struct):
    replicas: list[ReplicaReport]
    rooms: list[RoomReport]


class Survey:
    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._inbox = f"{SURVEY}.{secrets.token_hex(6)}"
        self._one_at_a_time = asyncio.Lock()
        self._number = 0
        self._findings = Findings([], [])
        # The ids of those that have been heard lately, and of those that have yet to finish this answer.
        self._known: set[str] = set()
        self._awaited: set[str] = set()
        self._news = asyncio.Event()

    async def ask(self, *, wants_rooms: bool) -> Findings:
        async with self._one_at_a_time:
            if is_first := self._number == 0:
                await self._broker.subscribe(self._inbox, self._hear)
            self._number += 1
            findings = self._findings = Findings([], [])
            self._awaited, self._known = self._known, set()
            question = _Question(self._inbox, self._number, wants_rooms)
            await self._broker.publish(SURVEY, msgpack.encode(question))
            await asyncio.sleep(FIRST_LISTEN_SECONDS if is_first else LISTEN_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    while self._awaited:
                        self._news.clear()
                        await self._news.wait()
            self._findings = Findings([], [])
            return findings

    def _hear(self, data: bytes) -> None:
        try:
            answer = msgpack.decode(data, type=_Answer)
        except DecodeError:
            # A later release's.
            return
        self._known.add(answer.replica.id)
        if answer.number != self._number:
            return
        self._findings.rooms += answer.rooms
        if answer.is_last:
            self._findings.replicas.append(answer.replica)
            self._awaited.discard(answer.replica.id)
            self._news.set()
        else:
            self._awaited.add(answer.replica.id)
