"""What an operator is shown. As JSON these are the console's answers, and the output of `admin --json`.

None holds a token, a fleet, chat or an address.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from fleetfire.clock import Millis

# As long as a connected seat may take to answer a shot, by default.
STUCK_SECONDS = 60
MOST_ROOMS_PER_PAGE = 1_000_000


class _Report(Struct, rename="camel"):
    pass


class SeatReport(_Report):
    name: str | None
    bot: bool
    protocol: int
    connected: bool


class WaitReport(_Report):
    action: str
    seats: list[str]
    for_seconds: int
    deadline_in_seconds: int | None
    since: Millis
    # A person in a relaxed room, who may take days.
    is_unhurried: bool = False


class RoomReport(_Report):
    room_code: str
    game: str
    phase: str
    round: int
    age_seconds: int
    host: SeatReport | None
    guest: SeatReport | None
    # None while the room waits for a guest, or for a rematch.
    awaited: WaitReport | None
    opened_at: Millis = 0
    pace: str = "live"
    # The ids of the gateways that hold its sockets, and of the replica that looks after it, if one does.
    gateways: list[str] = []
    replica: str | None = None
    stuck: bool = False


class RoomQuery(_Report, forbid_unknown_fields=True):
    # The start of a code, a link, or part of a player's name.
    search: Annotated[str, Meta(max_length=500)] = ""
    stuck_after: Annotated[float, Meta(ge=0)] = STUCK_SECONDS
    only_stuck: bool = False
    offset: Annotated[int, Meta(ge=0)] = 0
    limit: Annotated[int, Meta(ge=1, le=MOST_ROOMS_PER_PAGE)] = 100


class LeftOut(_Report):
    """What the store holds besides the rooms that are listed."""

    asleep: int = 0
    too_new: int = 0
    foreign_keys: int = 0


class RoomPage(_Report):
    rooms: list[RoomReport]
    # How many match the query, and the offset of the next page if there is one.
    total: int
    next: int | None
    # Of all live rooms.
    live: int
    stuck: int
    left_out: LeftOut


class BoardReport(_Report):
    # Whose sea it is. None for a board that both share.
    seat: str | None
    rows: int
    columns: int
    marks: dict[str, Literal["miss", "hit", "sunk", "aimed", "dot", "island"]]


class RoomDetails(RoomReport, kw_only=True):
    boards: list[BoardReport]
    events: list[dict[str, Any]]
    # How many open rooms its opener has. None if no opener is known.
    client_rooms: int | None


class ReplicaReport(_Report):
    id: str
    service: str
    host: str
    version: str
    # A gateway's sockets, a rooms replica's rooms, or an AI replica's seats.
    holds: int
    # The process's CPU time, and when that was read, in seconds from any start.
    cpu_seconds: float
    clock_seconds: float


class StoreReport(_Report):
    live_bytes: int
    closed_bytes: int
    # None if there is no known limit.
    free_bytes: int | None
    copies: int
    lagging_copies: int
    answer_ms: float


class TournamentReport(_Report):
    code: str
    # One of a tournament's phases, or else "unreadable", in which case the rest is unknown.
    phase: str
    title: str = ""
    game: str = ""
    format: str = ""
    entrants: int = 0
    matches: int = 0
    decided: int = 0
    rooms: tuple[str, ...] = ()
    expires_at: Millis | None = None


class BlockReport(_Report):
    # The room from which it was made, which is its only name.
    room_code: str
    until: Millis


class Status(_Report):
    replicas: list[ReplicaReport]
    broker: Literal["nats", "embedded"]
    connected: bool
    # None while it does not answer, or has no quorum. The rest is then unknown too.
    store: StoreReport | None = None
    maintenance: str | None = None
    blocks: list[BlockReport] = []
