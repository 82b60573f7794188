"""The answering end of the link: takes gateways' requests apart, and sends each its reply."""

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
from fleetfire_rooms.cluster.outages import OutageTracker
from fleetfire_rooms.requests.commands import Express, Numbered
from fleetfire_rooms.requests.handlers import Handlers
from fleetfire_rooms.storage.records import TooNew

log = structlog.get_logger(__name__)

# Each socket has one request under way at most, and its retries, so only a stalled broker gathers this many.
MAX_IN_FLIGHT = 20_000
# Of the largest events, about 5 KB, this many make half of the broker's payload limit.
EVENTS_PER_PART = 100

_decode_envelope = msgpack.Decoder(Envelope).decode
_decode_request = msgpack.Decoder(Request).decode


class Dispatcher:
    def __init__(
        self, desk: Handlers, express: Express, outages: OutageTracker, batcher: Batcher, tasks: Tasks
    ) -> None:
        self._express = express
        self._outages = outages
        self._desk = desk
        self._batcher = batcher
        self._tasks = tasks
        self._in_flight = 0

    def receive(self, data: bytes) -> None:
        envelope = _decode_envelope(data)
        gateway = envelope.sender
        self._outages.heard_gateway(gateway)
        commands: list[Numbered] = []
        for number, item in envelope.items:
            try:
                request = _decode_request(item) if envelope.version <= RPC_VERSION else None
            except DecodeError:
                request = None
            if request is None:
                metrics.TOO_NEW.inc()
            elif self._in_flight + len(commands) >= MAX_IN_FLIGHT:
                count_refusal("requests_in_flight")
            elif isinstance(request, Act):
                commands.append((number, request))
                continue
            else:
                self._take_to_desk(gateway, number, request)
                continue
            self._batcher.send(inbox_of(gateway), RetryReply(), number)
        if commands:
            self._in_flight += len(commands)
            self._tasks.spawn(self._serve_commands(gateway, commands))

    def _take_to_desk(self, gateway: str, number: int, request: Request) -> None:
        self._in_flight += 1
        self._tasks.spawn(self._serve(gateway, number, request))

    async def _serve_commands(self, gateway: str, commands: list[Numbered]) -> None:
        try:
            await self._express.serve(gateway, commands, self._take_to_desk)
        finally:
            self._in_flight -= len(commands)

    async def _serve(self, gateway: str, number: int, request: Request) -> None:
        reply: Reply
        try:
            reply = await self._desk.answer(gateway, request)
        except Refusal as refusal:
            if refusal.limit:
                count_refusal(refusal.limit)
            reply = RefusalReply(refusal.reason, refusal.detail, refusal.retry_after_ms)
        except Unavailable:
            metrics.BROKER_FAILURES.inc()
            reply = RetryReply()
        except (TooNew, FrameError) as error:
            # A frame that a gateway passed and we cannot read comes from a newer gateway.
            metrics.TOO_NEW.inc()
            log.warning("declined what a later release wrote", room=request.code, why=str(error))
            reply = RetryReply()
        except Exception:
            metrics.MISTAKES.inc()
            log.exception("a request failed", room=request.code)
            reply = RefusalReply("internal-error", "The server made a mistake. Try again.")
        finally:
            self._in_flight -= 1
        subject = inbox_of(gateway)
        if isinstance(reply, Backlog):
            while len(reply.events) > EVENTS_PER_PART:
                self._batcher.send(subject, Part(reply.events[:EVENTS_PER_PART]), number)
                reply = replace(reply, events=reply.events[EVENTS_PER_PART:])
        self._batcher.send(subject, reply, number)
