"""Requests to the rooms service, and what comes back.

Each is a MessagePack array. A release may add fields with defaults at the end of one, and may add whole
requests, which older replicas decline. Any other change needs a new `RPC_VERSION`.
"""

from msgspec import Raw, Struct, msgpack

from fleetfire.clock import Millis
from fleetfire.games.seats import Seat
from fleetfire.protocol.room_code import RoomCode, room_code_for
from fleetfire.server.refusal import Reason
from fleetfire.server.rpc.tournament_orders import Order

RPC_VERSION = 1

ANY_REPLICA = "rooms"
REPLICA_BEATS = "beats.rooms"
GATEWAY_BEATS = "beats.gateway"
CLOCKS = "clocks"
BEAT_SECONDS = 0.5


def inbox_of(process_id: str) -> str:
    return f"inbox.{process_id}"


def clock_inbox_of(process_id: str) -> str:
    return f"{CLOCKS}.{process_id}"


class Envelope(Struct, array_like=True):
    """What one process has gathered for another in one turn of its loop. This shape never changes."""

    version: int
    sender: str
    # Each item with the number of the request that it is or answers, or 0. A numbered push stands for `Done`.
    items: list[tuple[int, Raw]]


decode_envelope = msgpack.Decoder(Envelope).decode


class Beat(Struct, array_like=True):
    """A heartbeat, which each gateway and each rooms replica sends every `BEAT_SECONDS`."""

    sender: str
    # Changes when the sender may have failed to deliver a push.
    epoch: int = 0
    leaving: bool = False
    # Of a rooms replica: the newest version of a room record that it can read.
    record_version: int = 1
    # Of a rooms replica: its time.
    at: Millis = 0
    # Of a gateway: the `at` of the last beat that it has heard from each replica. Release 0.1 sends none.
    heard: dict[str, Millis] | None = None
    # Of a gateway: how many sockets it holds. None while it would take no more, and from release 0.1.
    sockets: int | None = None
    # Of a gateway: a socket has been waiting long for its place in a room.
    is_slow_to_seat: bool = False


class TimeQuestion(Struct, array_like=True):
    """From each gateway and rooms replica to all of them."""

    sender: str
    asked_at: Millis
    # The sender has just started.
    is_first: bool
    # False for a question out of turn, which a newcomer has caused.
    is_round: bool


class TimeAnswer(Struct, array_like=True):
    sender: str
    # The question's, by the asker's clock.
    asked_at: Millis
    # The clock of the sender's host, and what the sender adds to it.
    wall: Millis
    offset: Millis
    # The sender has run for only a moment, so its offset is no guide.
    is_new: bool


class _Message(Struct, array_like=True, frozen=True):
    """Each names its `tag`, which goes on the wire and so must outlast a renaming of the class."""


class Create(_Message, tag="Create", frozen=True):
    address: str
    token_hash: str
    # A `CreateRoom` as JSON. None opens a v1 room, in which both seats are free.
    options: str | None
    ai_token_hash: str | None = None
    # The AI's `SeatJob` as JSON, less its code.
    ai_job: str | None = None

    @property
    def code(self) -> RoomCode:
        """The code that the room will have, unless another room has it."""
        return room_code_for(self.token_hash)


class Join(_Message, tag="Join", frozen=True):
    code: RoomCode
    address: str
    token_hash: str
    name: str | None
    # Those that the guest's client can play.
    features: frozenset[str] = frozenset()


class Match(_Message, tag="Match", frozen=True):
    game: str
    address: str
    token_hash: str
    name: str | None
    # The hash of the name that the asker's browser or program gave itself.
    client: str | None = None
    bot: bool = False
    after: RoomCode | None = None

    @property
    def code(self) -> str:
        """It has no room yet. All requests for one game go to one replica, which keeps them in order."""
        return self.game


class Withdraw(_Message, tag="Withdraw", frozen=True):
    """Take back the `Match` with this hash, which may be yet to come."""

    address: str
    token_hash: str

    @property
    def code(self) -> str:
        """Any replica will do."""
        return self.token_hash


class CountWaiting(_Message, tag="CountWaiting", frozen=True):
    @property
    def code(self) -> str:
        """Any replica will do."""
        return ""


class Look(_Message, tag="Look", frozen=True):
    code: RoomCode
    address: str
    token_hash: str | None = None


class ReadReplay(_Message, tag="ReadReplay", frozen=True):
    code: RoomCode
    address: str
    token_hash: str | None


class Attach(_Message, tag="Attach", frozen=True):
    """A v2 socket has said HELLO."""

    code: RoomCode
    address: str
    # Unique within the gateway.
    connection: int
    at: Millis
    token_hash: str | None
    since: int
    client: str | None = None
    attempt: int | None = None


class AttachV1(_Message, tag="AttachV1", frozen=True):
    """A v1 socket has opened. A bad code or role is None here, since it counts against the limit too."""

    code: RoomCode | None
    address: str
    connection: int
    seat: Seat | None


class Act(_Message, tag="Act", frozen=True):
    code: RoomCode
    seat: Seat
    connection: int
    # Rises with each command of the connection. It tells a gateway's retry from a client's repeat.
    serial: int
    # A v2 command. None for the v1 frames that have no v2 counterpart.
    command: str | None
    # From a v1 seat: the frame itself, for a v1 peer, and whether it says GAME_OVER.
    v1_frame: str | None = None
    concedes: bool = False
    is_retry: bool = False


class Detach(_Message, tag="Detach", frozen=True):
    code: RoomCode
    connection: int
    # The server closed the socket for reasons of its own, so the seat's clock starts again.
    our_fault: bool = False


class Sync(_Message, tag="Sync", frozen=True):
    """Which sockets the gateway holds in a room, and what it has missed."""

    code: RoomCode
    since: int
    seats: list[tuple[Seat, int]]
    has_spectators: bool
    # By connection: the last `n` that each seat's socket has been given.
    seen: dict[int, int] = {}


class CloseRoom(_Message, tag="CloseRoom", frozen=True):
    code: RoomCode


class SetBlock(_Message, tag="SetBlock", frozen=True):
    """Block the client that opened this room. A duration of 0 lifts the block."""

    code: RoomCode
    client: str
    duration: Millis


class SetMaintenance(_Message, tag="SetMaintenance", frozen=True):
    # None ends it.
    message: str | None

    @property
    def code(self) -> str:
        """Any replica will do."""
        return ""


class OpenTournament(_Message, tag="OpenTournament", frozen=True):
    address: str
    token_hash: str
    # A `CreateTournament` as JSON.
    options: str

    @property
    def code(self) -> RoomCode:
        return room_code_for(self.token_hash)


class AskTournament(_Message, tag="AskTournament", frozen=True):
    code: RoomCode
    address: str
    token_hash: str | None
    order: Order


class RemoveTournament(_Message, tag="RemoveTournament", frozen=True):
    code: RoomCode


AdminRequest = CloseRoom | SetBlock | SetMaintenance | RemoveTournament
TournamentRequest = OpenTournament | AskTournament
MatchRequest = Match | Withdraw | CountWaiting
# All but a seat's command, which has a way of its own through rooms.
RoomRequest = (
    AdminRequest
    | Create
    | Join
    | Look
    | ReadReplay
    | Attach
    | AttachV1
    | Detach
    | Sync
    | MatchRequest
    | TournamentRequest
)
Request = RoomRequest | Act


class RefusalReply(_Message, tag="Refused", frozen=True):
    reason: Reason
    detail: str
    retry_after_ms: Millis | None = None


class RetryReply(_Message, tag="Declined", frozen=True):
    """Ask again, elsewhere: this replica is too busy, has lost the broker, or met something too new."""


class Seated(_Message, tag="Seated", frozen=True):
    code: RoomCode
    seat: Seat
    # Of a live room against the AI: the job for the gateway to queue, which is the first `Create`'s.
    ai_job: str | None = None


class Waiting(_Message, tag="Waiting", frozen=True):
    by_game: dict[str, int]


class Seen(_Message, tag="Seen", frozen=True):
    # A `RoomInfo` as JSON.
    info: str
    participants: int


class Told(_Message, tag="Told", frozen=True):
    """About a tournament: its code, an entrant's id, the JSON that was asked for, or nothing."""

    text: str


class Done(_Message, tag="Done", frozen=True):
    head: int


class Backlog(_Message, tag="Backlog", frozen=True):
    """The last `count` events, up to `head`. Those that do not fit come ahead of it as `Part`s."""

    head: int
    count: int
    events: list[str]


class Synced(Backlog, tag="Synced", frozen=True):
    # Those of the gateway's connections that no longer hold their seat.
    unseated: list[int]
    # For each seat that has had a connection, the `at` of the newest one's `Attach`. Release 0.1 sends none.
    held_at: dict[Seat, Millis] | None = None


class Attached(Backlog, tag="Attached", frozen=True):
    seat: Seat | None
    last_id: int
    now: Millis
    messages_per_second: float
    message_burst: int
    # For this room on this gateway, which counts them.
    max_spectators: int
    # It is a seat in a quick match that has not begun.
    awaits_start: bool = False


class Part(_Message, tag="Part", frozen=True):
    events: list[str]


class Push(_Message, tag="Push", frozen=True):
    """A room's newest events, which end at `head`. With none, it only tells how far the room has come."""

    code: RoomCode
    head: int
    events: list[str]


class Unseat(_Message, tag="Unseat", frozen=True):
    """Another connection has taken over this one's seat."""

    code: RoomCode
    connection: int


Reply = RefusalReply | RetryReply | Seated | Waiting | Seen | Told | Done | Backlog | Synced | Attached
Delivery = Reply | Part | Push | Unseat
