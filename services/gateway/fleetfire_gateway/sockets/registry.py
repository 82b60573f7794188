"""All of a gateway's sockets: admitting them, and sending them away."""

import itertools
import re
from collections import Counter
from collections.abc import Callable
from urllib.parse import parse_qs, unquote

from websockets.http11 import Request

from fleetfire.games.errors import Malformed
from fleetfire.protocol.closes import Close
from fleetfire.protocol.room_code import RoomCode, parse_room_code
from fleetfire.server.addresses import client_address, client_key
from fleetfire.server.stagger import staggered
from fleetfire.server.tasks import Tasks
from fleetfire.server.telemetry.refusals import count_refusal
from fleetfire_gateway.hosting import sub_path, without_sub_path
from fleetfire_gateway.metrics import SOCKET_CAP, SOCKETS_MOVED
from fleetfire_gateway.sockets.session import Backend, Session
from fleetfire_gateway.sockets.socket import Socket
from fleetfire_gateway.sockets.v1_session import V1Session
from fleetfire_gateway.sockets.v2_session import V2Session

# Rooms counts a v2 socket only at its HELLO. Until then, this keeps one client from filling the gateway.
MAX_BEFORE_HELLO_PER_CLIENT = 256
# At shutdown sockets leave one by one, and are served until then, so none queues at the next gateway.
SEND_OFF_GAP_SECONDS = 0.01
# A socket that has just been sent here, or has just begun its game, is left in peace.
SETTLED_SECONDS = 20.0

_PATH = re.compile(r"/ws(?P<v2>/v2)?/rooms/(?P<code>.*)", re.DOTALL)


class SocketRegistry:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._settings = backend.settings
        self._sub_path = sub_path(backend.settings)
        self._numbers = itertools.count(1)
        self._tasks = Tasks()
        # Oldest first.
        self._sessions: dict[Session, None] = {}
        # The v2 sockets that have not said HELLO, each with its client.
        self._before_hello: dict[V2Session, str | None] = {}
        self._before_hello_count: Counter[str | None] = Counter()
        self._closing = False
        self._has_told_of_outage = False
        SOCKET_CAP.set(self._settings.max_sockets)

    def __len__(self) -> int:
        return len(self._sessions)

    @property
    def is_full(self) -> bool:
        return len(self) >= self._settings.max_sockets

    def new_socket(self) -> Socket:
        return Socket(self._route, self._settings.send_timeout_seconds)

    def tick(self, now: float) -> None:
        for session in list(self._before_hello):
            if now - session.opened_at >= self._settings.handshake_timeout_seconds:
                count_refusal("hello_timeout")
                session.socket.close(Close.TRY_AGAIN_LATER, "No HELLO came in time.")

    def sessions(self) -> list[Session]:
        return list(self._sessions)

    def tell_of_outage(self, *, is_on: bool) -> None:
        if is_on or self._has_told_of_outage:
            self._has_told_of_outage = is_on
            for session in self._sessions:
                if isinstance(session, V2Session):
                    session.tell_of_outage(is_on=is_on)

    def have_v2_reconnect(self, reason: str) -> None:
        """v1 seats cannot resume, so they stay."""
        for session in self._sessions:
            if isinstance(session, V2Session):
                session.interrupt(Close.TRY_AGAIN_LATER, reason)

    def send_away(self, count: int, now: float) -> int:
        """Have up to so many of the oldest sockets connect again, wherever the balancer puts them."""
        movable = (
            session
            for session in self._sessions
            if isinstance(session, V2Session)
            and session.is_movable
            and now - session.opened_at >= SETTLED_SECONDS
        )
        chosen = list(itertools.islice(movable, count))
        for session in chosen:
            session.interrupt(Close.RESTARTING, "Another gateway is less busy.")
        SOCKETS_MOVED.inc(len(chosen))
        return len(chosen)

    async def close(self, *, within: float) -> None:
        self._closing = True
        # v1 sockets go together: one that stayed would be told that its opponent had walked out.
        for session in self._sessions:
            if isinstance(session, V1Session):
                session.interrupt(session.SHUTDOWN_CODE, "The server is restarting.")
        resumable = [session for session in self._sessions if isinstance(session, V2Session)]
        async for session in staggered(resumable, gap=SEND_OFF_GAP_SECONDS, within=within):
            session.interrupt(session.SHUTDOWN_CODE, "The server is restarting.")
        await self._tasks.finish(within=within)

    def _route(self, socket: Socket, request: Request) -> Callable[[], Session | None] | None:
        path, _, query = request.path.partition("?")
        found = _PATH.fullmatch(without_sub_path(unquote(path), self._sub_path))
        if found is None:
            return None
        forwarded_for = request.headers.get_all("X-Forwarded-For")
        address = client_address(socket.peer, forwarded_for, self._settings.trusted_proxies)
        kind = V2Session if found["v2"] else V1Session
        session = kind(self._backend, socket, next(self._numbers), address, _code_in(found["code"]))
        if isinstance(session, V1Session):
            session.role = ",".join(parse_qs(query).get("role", ())).strip().lower()
        return lambda: self._admit(session)

    def _admit(self, session: Session) -> Session | None:
        client = client_key(str(session.address), self._settings.unlimited_networks)
        awaits_hello = isinstance(session, V2Session)
        if self._closing:
            session.socket.close(session.SHUTDOWN_CODE, "The server is restarting.")
        elif self.is_full:
            count_refusal("sockets")
            session.socket.close(session.FULL_CODE, "The server is full.")
        elif awaits_hello and client and self._before_hello_count[client] >= MAX_BEFORE_HELLO_PER_CLIENT:
            count_refusal("sockets_before_hello")
            session.socket.close(
                Close.RATE_LIMITED, "Too many sockets from your address have not said HELLO."
            )
        else:
            self._sessions[session] = None
            if isinstance(session, V2Session):
                self._before_hello[session] = client
                self._before_hello_count[client] += 1
                session.on_hello = self._stop_awaiting_hello
            session.on_open()
            self._tasks.spawn(session.run()).add_done_callback(lambda _: self._forget(session))
            return session
        return None

    def _forget(self, session: Session) -> None:
        del self._sessions[session]
        if isinstance(session, V2Session):
            self._stop_awaiting_hello(session)

    def _stop_awaiting_hello(self, session: V2Session) -> None:
        if session in self._before_hello:
            client = self._before_hello.pop(session)
            self._before_hello_count[client] -= 1
            if not self._before_hello_count[client]:
                del self._before_hello_count[client]


def _code_in(text: str) -> RoomCode | None:
    try:
        return parse_room_code(text)
    except Malformed:
        return None
