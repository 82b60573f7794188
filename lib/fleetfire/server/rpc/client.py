"""A gateway's way to rooms: sends each request to a rooms replica until one answers it."""

import asyncio
import itertools
import secrets
from collections.abc import Callable
from typing import Any, TypeVar

import structlog
from msgspec import DecodeError, Struct, field, msgpack
from msgspec.structs import replace

from fleetfire.server.broker import Broker, Subscription
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc import messages
from fleetfire.server.rpc.batcher import Batcher
from fleetfire.server.rpc.messages import (
    Act,
    Backlog,
    Beat,
    Done,
    Part,
    Push,
    RefusalReply,
    Reply,
    Request,
    RetryReply,
    Sync,
    Unseat,
)
from fleetfire.server.rpc.replicas import Replicas
from fleetfire.server.tasks import Tasks

log = structlog.get_logger(__name__)

TICK_SECONDS = 0.1
# The wait for an answer doubles between these, so that retries do not pile onto a busy replica.
FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 4.0
# Before those waits, a request that holds up play gets a few quick retries, less quick if answers are slow.
# They outlast the handover of a NATS node that shuts down, which drops whatever was under way.
QUICK_RETRIES = 3
QUICK_WAIT_SECONDS = 0.15
USUAL_ANSWERS_PER_WAIT = 4
WAIT_AFTER_DECLINE_SECONDS = 0.3
# Each copy of some requests counts against its client's limits, so a replica that is merely slow gets longer
# for those. One that has died falls silent sooner than this, and that brings a retry at once.
COUNTED_WAIT_SECONDS = 2.5
# An answer to a copy that is older than so many is ignored.
_COPIES_HEEDED = 8

_decode_delivery = msgpack.Decoder(messages.Delivery).decode

R = TypeVar("R", bound=Reply)


class _Question(Struct, eq=False):
    request: Request
    answer: asyncio.Future[Any]
    give_up_at: float | None
    asked_at: float
    quick_retries: int
    # The client's count when it was asked.
    outages: int
    # One number for each copy sent.
    numbers: list[int] = field(default_factory=list)
    attempts: int = 0
    subject: str = ""
    retry_at: float = 0


class RoomsClient:
    def __init__(self, broker: Broker, on_push: Callable[[Push | Unseat], None] = lambda _: None) -> None:
        self.id = secrets.token_hex(6)
        self.replicas = Replicas()
        self._broker = broker
        self._on_push = on_push
        self._batcher = Batcher(broker, self.id)
        self._numbers = itertools.count(1)
        # How long an answer takes, as a moving average.
        self._usual_seconds = 0.0
        # Oldest first, so that retries keep their order.
        self._open: dict[_Question, None] = {}
        self._by_number: dict[int, _Question] = {}
        self._parts: dict[int, list[str]] = {}
        self._subscriptions: list[Subscription] = []
        self._tasks = Tasks()

    @property
    def reachable(self) -> bool:
        return self._broker.connected and len(self.replicas) > 0

    @property
    def outages(self) -> int:
        """Rises with each spell without the broker or any replica: a store may have been restored in one."""
        return self._broker.generation + self.replicas.outages

    async def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._subscriptions = [
            await self._broker.subscribe(messages.inbox_of(self.id), self._receive),
            await self._broker.subscribe(messages.REPLICA_BEATS, self._hear),
        ]
        self._tasks.spawn(self._batcher.run())
        self._tasks.repeat(self._tick, every=TICK_SECONDS)

    async def stop(self) -> None:
        await self._tasks.cancel()
        await self._batcher.flush()
        for subscription in self._subscriptions:
            await subscription.cancel()
        for question in list(self._open):
            self._fail(question, unavailable())

    def ask(self, request: Request, expected: type[R], *, patience: float | None = None) -> asyncio.Future[R]:
        """The reply, or a `Refusal`. Without `patience`, in seconds, it never gives up.

        But an `Act` ends as `unavailable` at an outage: its room may no longer be the one that it was for.
        `expected` tells the type checker which reply this request has.
        """
        now = self._loop.time()
        # Only these are repeated early: a second copy of any other request would count against a limit.
        is_quick = isinstance(request, (Act, Sync)) and self._quick_wait < FIRST_WAIT_SECONDS
        give_up_at, quick_retries = patience and now + patience, QUICK_RETRIES if is_quick else 0
        question = _Question(
            request, self._loop.create_future(), give_up_at, now, quick_retries, self.outages
        )
        if patience and not self._broker.connected:
            question.answer.set_exception(unavailable())
        else:
            self._open[question] = None
            self._send(question, now)
        return question.answer

    def _send(self, question: _Question, now: float) -> None:
        request, attempts = question.request, question.attempts
        if attempts and isinstance(request, Act):
            request = replace(request, is_retry=True)
        # A replica that has gone is no longer in the list, so its rooms' first choice has changed.
        step = attempts if attempts and question.subject in self.replicas else 0
        question.subject = self.replicas.subject_for(request.code or "", step)
        is_quick = attempts < question.quick_retries
        wait = self._quick_wait if is_quick else self._slow_wait(question)
        question.retry_at = now + min(wait, LONGEST_WAIT_SECONDS)
        question.attempts += 1
        number = next(self._numbers)
        question.numbers.append(number)
        self._by_number[number] = question
        if attempts >= _COPIES_HEEDED:
            self._forget(question.numbers.pop(0))
        self._batcher.send(question.subject, request, number)

    @property
    def _quick_wait(self) -> float:
        return max(QUICK_WAIT_SECONDS, USUAL_ANSWERS_PER_WAIT * self._usual_seconds)

    def _slow_wait(self, question: _Question) -> float:
        doublings = min(max(question.attempts - question.quick_retries - 1, 0), 8)
        wait: float = FIRST_WAIT_SECONDS * 2**doublings
        if _is_counted(question.request) and question.subject in self.replicas:
            return max(wait, COUNTED_WAIT_SECONDS)
        return wait

    async def _tick(self) -> None:
        now = self._loop.time()
        self.replicas.forget_silent(now)
        for question in list(self._open):
            if question.answer.done():
                self._close(question)
            elif (question.give_up_at is not None and now >= question.give_up_at) or (
                isinstance(question.request, Act) and question.outages != self.outages
            ):
                self._fail(question, unavailable())
            elif now >= question.retry_at or (self.replicas and question.subject not in self.replicas):
                self._send(question, now)

    def _hear(self, data: bytes) -> None:
        self.replicas.hear(msgpack.decode(data, type=Beat), self._loop.time())

    def _receive(self, data: bytes) -> None:
        for number, item in messages.decode_envelope(data).items:
            try:
                delivery = _decode_delivery(item)
            except DecodeError:
                log.warning("ignored a message from a newer rooms replica")
                continue
            if isinstance(delivery, (Push, Unseat)):
                self._on_push(delivery)
                if not number or isinstance(delivery, Unseat):
                    continue
                delivery = Done(delivery.head)
            if (question := self._by_number.get(number)) is not None:
                self._answered(question, number, delivery)

    def _answered(self, question: _Question, number: int, reply: Reply | Part) -> None:
        if isinstance(reply, Part):
            self._parts.setdefault(number, []).extend(reply.events)
        elif isinstance(reply, RetryReply):
            if number == question.numbers[-1]:
                question.retry_at = min(question.retry_at, self._loop.time() + WAIT_AFTER_DECLINE_SECONDS)
        elif isinstance(reply, RefusalReply):
            # The first copy was refused, but a later one could yet be applied. So wait for that one's answer.
            overtaken = isinstance(question.request, Act) and question.attempts > 1
            if not (overtaken and number == question.numbers[0]):
                self._fail(question, Refusal(reply.reason, reply.detail, reply.retry_after_ms))
        else:
            if isinstance(reply, Backlog):
                reply.events[:0] = self._parts.pop(number, [])
                if len(reply.events) != reply.count:
                    return
            # The answer to a later copy tells of a loss or an outage, and not of how busy the replicas are.
            if number == question.numbers[0]:
                self._usual_seconds += (self._loop.time() - question.asked_at - self._usual_seconds) / 200
            self._close(question)
            if not question.answer.done():
                question.answer.set_result(reply)

    def _fail(self, question: _Question, refusal: Refusal) -> None:
        self._close(question)
        if not question.answer.done():
            question.answer.set_exception(refusal)

    def _close(self, question: _Question) -> None:
        self._open.pop(question, None)
        for number in question.numbers:
            self._forget(number)

    def _forget(self, number: int) -> None:
        self._by_number.pop(number, None)
        self._parts.pop(number, None)


def _is_counted(request: Request) -> bool:
    if isinstance(request, messages.Attach):
        return request.token_hash is None
    return hasattr(request, "address")


def unavailable() -> Refusal:
    return Refusal("unavailable", "The server cannot reach its rooms just now. Try again in a moment.", 1000)
