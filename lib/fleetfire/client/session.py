"""Staying connected: socket after socket, with one unbroken run of events across them."""

import asyncio
import time
from collections import deque

from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from fleetfire.client.api import unreachable
from fleetfire.client.dialling import Dialler
from fleetfire.client.errors import MOVES_LOST, ClientError, Ended, Refused, Replaced, Unreachable
from fleetfire.client.outbox import Outbox
from fleetfire.client.resuming import EventsSkipped, Resumption
from fleetfire.client.route import Identity, Route
from fleetfire.client.socket import Socket
from fleetfire.games.seats import Seat
from fleetfire.protocol.closes import FINAL, Close
from fleetfire.protocol.events import Closed, Event, Restored
from fleetfire.protocol.frames import Error, Outage, Welcome

_ROOM_GONE = "The server no longer has this room. It has closed, or was lost when the server was restored."
_SEAT_GONE = (
    "The server has gone back to an earlier copy of this room, from before you joined. Join it again."
)


class _Lost(Exception):
    """A socket has ended, and another is worth trying."""

    def __init__(self, reason: ClientError, code: int | None = None) -> None:
        self.reason = reason
        self.code = code


class Session:
    def __init__(self, route: Route, seat: Seat | None, since: int, identity: Identity) -> None:
        self._route = route
        self._seat = seat
        self._dialler = Dialler(route)
        self.resumption = Resumption(route.token, identity, route.timing, since)
        self.outbox = Outbox()
        # Events that the program has not read yet. Bounded by the server's limit on a room's events.
        self.inbox: deque[Event] = deque()
        # Set whenever the inbox grows, or one of the fields below changes.
        self.changed = asyncio.Event()
        self.welcomes = 0
        self.connected = False
        # From the server's word of an outage until its end, across sockets.
        self.outage = False
        # After a restore: the room's events so far. The program gets them together, once all have come.
        self._retold: list[Event] | None = None
        # How far the server's clock is ahead of ours.
        self.clock_lead_ms = 0.0
        self.ending: ClientError | None = None

    async def run(self) -> None:
        """Return when `ending` is set."""
        try:
            await self._keep_connected()
        except ClientError as error:
            self.end(error)
        finally:
            self._dialler.drop_spare()
            self.end(Ended("The connection is closed."))

    def end(self, ending: ClientError) -> None:
        if self.ending is None:
            self.ending = ending
            self.connected = False
            self.outbox.fail(ending)
            self.changed.set()

    async def _keep_connected(self) -> None:
        timing, clock = self._route.timing, asyncio.get_running_loop().time
        give_up_at = clock() + timing.connect_seconds
        while True:
            welcomes = self.welcomes
            try:
                return await self._use_a_socket()
            except _Lost as lost:
                if self.welcomes > welcomes:
                    give_up_at = clock() + timing.reconnect_seconds
                if clock() >= give_up_at:
                    raise lost.reason from None
                pause = self.resumption.pause_after(lost.code)
            await asyncio.sleep(min(pause, give_up_at - clock()))

    async def _use_a_socket(self) -> None:
        route, socket = self._route, None
        try:
            async with asyncio.timeout(route.timing.handshake_seconds):
                socket = Socket(await self._dialler.dial(), self._dialler, route.timing)
                socket.send(self.resumption.hello())
                while not isinstance(welcome := await socket.receive(), Welcome):
                    pass
            self._begin(socket, welcome)
            await self._listen(socket, welcome)
        except ConnectionClosed as closed:
            self._pause()
            await self._after_close(closed)
        except (OSError, EOFError, WebSocketException) as error:
            # Later on, even a 404 may be a proxy whose gateways are being replaced.
            if isinstance(error, InvalidStatus) and error.response.status_code < 429 and not self.welcomes:
                status = error.response.status_code
                raise ClientError(
                    f"{route.address.url} refused a WebSocket (HTTP {status}). Check the address."
                ) from None
            raise _Lost(unreachable(route.address, error)) from None
        except ValueError as error:
            raise ClientError(
                "The server sent a frame that this version of Fleetfire cannot read. An update may help."
            ) from error
        finally:
            self._pause()
            if socket is not None:
                if self.ending is None:
                    socket.abort()
                else:
                    await socket.close()

    def _begin(self, socket: Socket, welcome: Welcome) -> None:
        resumption = self.resumption
        resumption.welcomed(welcome.head)
        # A spectator may ask to start at an event that is yet to come.
        if welcome.head < resumption.seen and (self._seat is not None or resumption.latest is not None):
            raise self._start_over()
        self.clock_lead_ms = welcome.now - time.time() * 1000
        self.welcomes += 1
        self.connected, self.outage = True, False
        self.changed.set()
        socket.keep_watch()

    def _start_over(self) -> _Lost:
        """The room has been restored from an older copy. The next socket asks for all of its events."""
        self.resumption.start_over()
        self.inbox.clear()
        self._retold = []
        return _Lost(Unreachable(MOVES_LOST), Close.RESTARTING)

    def _pause(self) -> None:
        self.connected = False
        self.outbox.detach()
        self.changed.set()

    async def _listen(self, socket: Socket, welcome: Welcome) -> None:
        # No command goes out until the room is known to be the one that it was meant for.
        if self.resumption.latest is not None:
            self._take(await self._next_event(socket))
        while self._retold is not None:
            self._take(await self._next_event(socket))
        if self.ending is None:
            self.outbox.attach(socket, welcome)
        while self.ending is None:
            self._take(await self._next_event(socket))

    async def _next_event(self, socket: Socket) -> Event:
        while not isinstance(frame := await socket.receive(), Event):
            if isinstance(frame, Error):
                self.outbox.refuse(frame)
            elif isinstance(frame, Outage):
                self.outage = not frame.over
        if self._seat is not None:
            socket.expect_move(by_other_seat=frame.next is not None and self._seat not in frame.next.seats)
        return frame

    def _take(self, event: Event) -> None:
        resumption = self.resumption
        try:
            if not resumption.accept(event.n):
                if resumption.differs_from(event):
                    raise self._start_over()
                return
        except EventsSkipped:
            raise _Lost(Unreachable("The server skipped some of the room's events.")) from None
        resumption.latest = event
        if self._retold is None:
            self.inbox.append(event)
            self.outbox.notice(event, own=event.id is not None and getattr(event, "seat", None) == self._seat)
        else:
            self._retold.append(event)
            if resumption.caught_up:
                self.inbox += [Restored(head=event.n, at=event.at), *self._retold]
                self._retold = None
                self.outbox.refuse_moves(Refused(MOVES_LOST, "CONFLICT"))
        self.changed.set()
        if isinstance(event, Closed):
            self.end(Ended("The room has closed."))

    async def _after_close(self, closed: ConnectionClosed) -> None:
        code = closed.rcvd.code if closed.rcvd else None
        if code in (Close.NO_SUCH_ROOM, Close.NORMAL):
            return await self._read_the_rest()
        if code == Close.REPLACED:
            raise Replaced("Another client has taken over this seat.")
        if code == Close.UNAUTHORIZED:
            if self.welcomes and self._seat is not None:
                raise Refused(_SEAT_GONE, "bad-token")
            why = (
                "That room cannot be watched."
                if self._seat is None
                else "That ticket is for no seat of the room."
            )
            raise Refused(why, "bad-token")
        if code in FINAL:
            raise ClientError(f"The server closed the connection with code {code} ({Close(code).name}).")
        if code == Close.RATE_LIMITED:
            raise _Lost(Refused("Too many connections. Try again in a minute.", "rate-limited"))
        reason = Unreachable(f"The server at {self._route.address.url} is out of service. Try again later.")
        raise _Lost(reason, code)

    async def _read_the_rest(self) -> None:
        """A closed room takes no socket, but its replay still says how it ended."""
        try:
            events = await self._route.api.replay(self._route.code, self._route.token)
        except Unreachable as error:
            raise _Lost(error) from None
        except Refused as refusal:
            if refusal.code == "rate-limited":
                raise _Lost(refusal) from None
            if refusal.code == "no-such-room" and self.welcomes:
                raise Refused(_ROOM_GONE, refusal.code) from None
            raise
        if not (events and isinstance(events[-1], Closed)):
            # A replay lacks the text of chat, so a room that lives is read from a socket.
            raise _Lost(Unreachable("The server keeps closing the connection."))
        if self.resumption.latest is not None and events[-1].n < self.resumption.seen:
            raise self._start_over()
        self.resumption.welcomed(events[-1].n)
        self.welcomes += 1
        for event in events:
            self._take(event)
        self.end(Ended("The room has closed."))
