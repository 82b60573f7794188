"""What the services need from a broker, and what it guarantees.

Messages are hints: delivered at most once, and in order between one sender and one subscription.
Streams and queues are the truth: what they acknowledge is stored, and reads are never stale.

Subjects, stream names and keys are checked before use. A name or key is 1 to 64 of `A-Za-z0-9_-`, and a
subject is up to eight such names joined by dots. Anything else, or data over `MAX_PAYLOAD`, raises
`ValueError`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

# Under the 1 MiB at which a NATS server with default settings closes the connection.
MAX_PAYLOAD = 900_000


class BrokerError(Exception):
    """The root of everything that a broker raises."""


class Unavailable(BrokerError):
    """No answer came. A write may have landed all the same: read, and look."""


class NoSpace(Unavailable):
    """The store is full, so the write did not land. Reads, `remove` and `purge` still work."""


class Conflict(BrokerError):
    """The key's last entry is not the one that the writer expected."""


class Full(BrokerError):
    """The stream, or the key, holds as many entries as it may."""


class Misconfigured(BrokerError):
    """Waiting will not help. The message is one line that tells an operator what to do."""


class Entry(NamedTuple):
    seq: int
    key: str
    data: bytes


class Usage(NamedTuple):
    """A stream's bytes, with the store's own overhead for each entry."""

    used: int
    # How many more it could take now, whoever holds the rest. None if the store knows of no limit.
    free: int | None
    # How many copies the store should keep, and how many of those are missing or behind.
    copies: int = 1
    lagging: int = 0


@dataclass(frozen=True)
class StreamSpec:
    """A stream's limits. An append past a count is refused; entries past the age vanish."""

    name: str
    max_entries: int | None = None
    max_per_key: int | None = None
    max_age_seconds: float | None = None
    # An append replaces the key's earlier entry, which makes the stream a key-value bucket.
    latest_only: bool = False
    # Its part of all the space, on a broker that makes each stream reserve its own.
    share: float = 0.01
    # For a reader that does not know the stream's limits, and so must leave them as they are.
    keeps_limits: bool = False


# The `key`, `data` and `after` of one append.
Append = tuple[str, bytes, int | None]


class Stream(Protocol):
    """Entries under keys, numbered by one sequence that only rises.

    The first use creates the stream, or brings its limits up to date; one that has vanished is created
    again. Lowering a count below what the stream holds may drop the oldest entries: NATS 2.9 does, and 2.10
    keeps them past `max_entries`. Every method raises `Unavailable` at once while disconnected, and
    otherwise within about two seconds.
    """

    async def append(self, key: str, data: bytes, *, after: int | None = None) -> int:
        """Store an entry and return its `seq`.

        With `after`, raise `Conflict` unless that is the key's last `seq` (0: the key has no entry).
        `Conflict` is checked before `Full`.
        """

    async def append_all(self, appends: Sequence[Append]) -> list[int | BrokerError]:
        """Many appends, which cost less together. Each gives its `seq`, or the error that `append` raises."""

    async def last(self, key: str) -> Entry | None: ...

    async def first(self, key: str | None = None, *, start: int = 1) -> Entry | None:
        """The oldest entry of a key, or of any key, whose `seq` is at least `start`."""

    async def get(self, seq: int) -> Entry | None: ...

    async def remove(self, seq: int) -> None:
        """Delete one entry, if it is there.

        Once a key's newest entry is removed ahead of its older ones, NATS (2.9.10 and 2.10.27 alike) may
        lose track of those: `last`, `first`, `purge` and `after` can no longer be trusted for that key.
        Counts, limits, `get` and `first` with no key stay right.
        """

    async def purge(self, key: str) -> None:
        """Delete all of a key's entries."""

    async def size(self) -> int:
        """How many entries there are. Only a stream that can take writes answers, so this is a probe too."""

    async def last_seq(self) -> int:
        """The highest `seq` given out so far, which only a restore lowers. A probe, as `size` is."""

    async def keys(self) -> dict[str, int]:
        """Every key, with how many entries it has."""

    async def usage(self) -> Usage: ...


class Job(Protocol):
    """One delivery of a job. Its methods never raise: at worst, the job is delivered again."""

    @property
    def key(self) -> str: ...

    @property
    def data(self) -> bytes: ...

    @property
    def delivery(self) -> int:
        """1 for the first delivery of this job, and higher for each later one."""

    async def extend(self) -> None:
        """Keep the job for another lease."""

    async def release(self) -> None:
        """Hand the job back, for delivery at once."""

    async def finish(self) -> None: ...


@dataclass(frozen=True)
class QueueSpec:
    name: str
    # A job that is neither extended nor finished for this long is delivered again.
    lease_seconds: float


class Queue(Protocol):
    """Jobs, each delivered to one worker at a time until one finishes it. Any number may be held at once."""

    async def put(self, key: str, data: bytes) -> None:
        """Add a job, unless an unfinished one has this key: so it is safe to repeat."""

    async def take(self, most: int, *, wait_seconds: float) -> list[Job]:
        """Return as soon as there is a job, or with none after the wait."""

    async def size(self) -> int:
        """How many jobs are unfinished, held ones included."""


class Subscription(Protocol):
    async def cancel(self) -> None: ...


class Broker(Protocol):
    @property
    def connected(self) -> bool: ...

    @property
    def generation(self) -> int:
        """0 at first, and higher after each reconnect. A change means that messages may have been lost."""

    async def connect(self) -> None:
        """Wait for the broker, however long that takes, or raise `Misconfigured`.

        From then on it reconnects by itself, and subscriptions carry over.
        """

    async def close(self) -> None:
        """Send what is buffered, and disconnect."""

    async def publish(self, subject: str, data: bytes) -> None:
        """Send a message. While disconnected it is dropped, never sent late."""

    async def subscribe(
        self, subject: str, handler: Callable[[bytes], None], *, group: str | None = None
    ) -> Subscription:
        """Call `handler` with each message, from the moment this returns. A group gets each message once."""

    def stream(self, spec: StreamSpec) -> Stream: ...

    def queue(self, spec: QueueSpec) -> Queue: ...
