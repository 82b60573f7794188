"""Takes gateways' batches of requests apart, starts the work on each, and sends its reply or its error."""

import asyncio
from functools import partial

import structlog
from msgspec import DecodeError, msgpack
from msgspec.structs import replace

from fleetfire.protocol.framing import FrameError
from fleetfire.server.broker import Unavailable
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.batcher import Batcher
from fleetfire.server.rpc.messages import (
    RPC_VERSION,
    Act,
    Backlog,
    Envelope,
    Part,
    RefusalReply,
    Reply,
    Request,
    RetryReply,
    inbox_of,
)
from fleetfire.server.tasks import Tasks
from fleetfire.server.telemetry.refusals import count_refusal
from fleetfire_rooms import metrics
from fleetfire_rooms.publishing import Asker
from fleetfire_rooms.requests import commands
from fleetfire_rooms.requests.handlers import Handlers
from fleetfire_rooms.storage.cache import Stored
from fleetfire_rooms.storage.commit import Committer
from fleetfire_rooms.storage.records import TooNew
from fleetfire_rooms.storage.room_log import RoomLog

log = structlog.get_logger(__name__)

# Each socket has one request under way at most, and its retries, so only a stalled broker gathers this many.
MAX_IN_FLIGHT = 20_000
# Of the largest events, about 5 KB, this many make half of the broker's payload limit.
EVENTS_PER_PART = 100

_decode_request = msgpack.Decoder(Request).decode


class Dispatcher:
    def __init__(
        self, handlers: Handlers, committer: Committer, room_log: RoomLog, batcher: Batcher, tasks: Tasks
    ) -> None:
        self._handlers = handlers
        self._committer = committer
        self._log = room_log
        self._batcher = batcher
        self._tasks = tasks
        self._in_flight = 0

    def receive(self, envelope: Envelope) -> None:
        for number, item in envelope.items:
            asker = Asker(envelope.sender, number)
            try:
                request = _decode_request(item) if envelope.version <= RPC_VERSION else None
            except DecodeError:
                request = None
            if request is None:
                metrics.TOO_NEW.inc()
                self._reply(asker, RetryReply())
            elif self._in_flight >= MAX_IN_FLIGHT:
                count_refusal("requests_in_flight")
                self._reply(asker, RetryReply())
            else:
                self._start(asker, request)

    def _start(self, asker: Asker, request: Request) -> None:
        self._in_flight += 1
        if isinstance(request, Act) and not request.is_retry:
            # Nearly all requests are these, and a task for each would cost more than deciding it.
            result = commands.submit(self._committer, asker, request)
            result.add_done_callback(partial(self._command_ended, asker, request))
        else:
            self._tasks.spawn(self._serve(asker, request))

    def _command_ended(self, asker: Asker, request: Act, result: asyncio.Future[Stored]) -> None:
        self._in_flight -= 1
        if error := result.exception():
            self._reply(asker, _reply_for(error, request))

    async def _serve(self, asker: Asker, request: Request) -> None:
        reply: Reply | None
        try:
            if isinstance(request, Act):
                reply = await commands.submit_retry(self._committer, asker, request)
            else:
                reply = await self._handlers.answer(asker.gateway, request)
        except Exception as error:
            self._log.needs_trial_write |= isinstance(error, Unavailable)
            reply = _reply_for(error, request)
        finally:
            self._in_flight -= 1
        if reply is not None:
            self._reply(asker, reply)

    def _reply(self, asker: Asker, reply: Reply) -> None:
        subject = inbox_of(asker.gateway)
        while isinstance(reply, Backlog) and len(reply.events) > EVENTS_PER_PART:
            self._batcher.send(subject, Part(reply.events[:EVENTS_PER_PART]), asker.number)
            reply = replace(reply, events=reply.events[EVENTS_PER_PART:])
        self._batcher.send(subject, reply, asker.number)


def _reply_for(error: BaseException, request: Request) -> Reply:
    match error:
        case Refusal():
            if error.limit:
                count_refusal(error.limit)
            return RefusalReply(error.reason, error.detail, error.retry_after_ms)
        case Unavailable():
            metrics.BROKER_FAILURES.inc()
            return RetryReply()
        case TooNew() | FrameError():
            # A frame that a gateway passed and we cannot read comes from a newer gateway.
            metrics.TOO_NEW.inc()
            log.warning("declined what a later release wrote", room=request.code, why=str(error))
            return RetryReply()
    metrics.MISTAKES.inc()
    log.error("a request failed", room=request.code, exc_info=error)
    return RefusalReply("internal-error", "The server made a mistake. Try again.")
