"""The rules of resuming, with no I/O. The client and `fleetfire load` both follow them."""

from itertools import count

from fleetfire.client.route import Identity
from fleetfire.client.timing import Timing
from fleetfire.protocol.closes import Close
from fleetfire.protocol.events import Event
from fleetfire.protocol.frames import Hello
from fleetfire.protocol.framing import encode


class EventsSkipped(Exception):
    """An event came too soon. The next socket's HELLO will ask for those that are missing."""


class Resumption:
    """What a seat or a spectator carries from one socket to the next."""

    def __init__(self, token: str | None, identity: Identity, timing: Timing, since: int = 0) -> None:
        self._token = token
        self._client = identity.client
        self._attempts = count(identity.first_attempt)
        self._timing = timing
        # Sockets that have ended since the last WELCOME.
        self._failures = 0
        # The `n` of the last event accepted, and of the room's newest when the server last said.
        self.seen = self.head = since
        # That last event, if its owner keeps it here. Each new socket then asks for it again, to compare.
        self.latest: Event | None = None

    @property
    def caught_up(self) -> bool:
        return self.seen >= self.head

    def hello(self) -> str:
        """The first frame for a new socket."""
        since = self.seen if self.latest is None else self.seen - 1
        return encode(
            Hello(token=self._token, since=since, client=self._client, attempt=next(self._attempts))
        )

    def differs_from(self, event: Event) -> bool:
        """Whether the room has another event in the place of our last, as it may after a restore."""
        latest = self.latest
        return (
            latest is not None and event.n == latest.n and (event.type, event.at) != (latest.type, latest.at)
        )

    def start_over(self) -> None:
        self.seen, self.latest = 0, None

    def welcomed(self, head: int) -> None:
        self.head, self._failures = head, 0

    def accept(self, n: int) -> bool:
        """True for the next event, and False for a repeat. Raises `EventsSkipped` for a later one."""
        if n <= self.seen:
            return False
        if n > self.seen + 1:
            raise EventsSkipped
        self.seen = n
        return True

    def pause_after(self, code: int | None) -> float:
        """Count a socket that has ended, and return the seconds to wait before the next."""
        failures, self._failures = self._failures, self._failures + 1
        # A gateway that is stopping says RESTARTING to every newcomer, so only the first skips the pause.
        return 0 if code == Close.RESTARTING and not failures else self._timing.backoff(failures)
