"""All that a room remembers. It is stored: read docs/reference/formats.md before changing it.

Each move copies several of these. They cannot form cycles, so `gc=False` spares them the garbage collector.
"""

from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from fleetfire.clock import Millis
from fleetfire.games.catalog import AnyPosition, stored_referee
from fleetfire.games.facts import Action, Ending
from fleetfire.games.referee import Referee
from fleetfire.games.seats import SEATS, Seat
from fleetfire.protocol.events import Closing, TimeLimit
from fleetfire.protocol.http import Phase
from fleetfire.protocol.room_code import RoomCode


class Connection(Struct, frozen=True, omit_defaults=True, gc=False):
    gateway: str
    number: int
    at: Millis
    client: str | None = None
    attempt: int | None = None
    # The last command that was settled, by the gateway's numbering, and whether it was refused.
    serial: int = 0
    refused: bool = False
    # The gateway has said that the socket is gone, which is final. Mere silence is not.
    closed: bool = False

    def is_same(self, gateway: str, number: int) -> bool:
        return self.number == number and self.gateway == gateway


class Player(Struct, frozen=True, omit_defaults=True, gc=False):
    # None for a v1 seat, which ends with its socket.
    token_hash: str | None
    seated_at: Millis
    name: str | None = None
    # It is our AI, whose delays count as an outage of ours.
    bot: bool = False
    # It has told its opponent that it is a bot, which earns it nothing.
    says_bot: bool = False
    # The newest connection, open or not.
    connection: Connection | None = None
    absent_since: Millis | None = None
    # The times of its connections in the minute before the last one.
    recent_connects: tuple[Millis, ...] = ()
    last_id: int = 0
    # It has left, or stayed away too long.
    gone: bool = False
    # In a quick match: it has made no move since it was paired.
    yet_to_play: bool = False

    # The rest starts afresh with each round.
    wants_rematch: bool = False
    resigned: bool = False
    # Whether it has proved its fleet. None while it still may.
    honest: bool | None = None
    # It did not, but only because it was away.
    excused: bool = False
    # Its fleet, once proved, turned out to be sunk.
    beaten: bool = False
    time_used: Millis = 0
    chats: int = 0
    connects: int = 0

    def for_next_round(self) -> "Player":
        return Player(*astuple(self)[: self.__struct_fields__.index("wants_rematch")])

    @property
    def speaks_v1(self) -> bool:
        return self.token_hash is None

    @property
    def present(self) -> bool:
        return self.absent_since is None


class Wait(Struct, frozen=True, omit_defaults=True, gc=False):
    action: Action
    seats: list[Seat]
    since: Millis
    deadline: Millis | None = None
    # What is left of a clock that stands still while its seat is away.
    paused: Millis | None = None


class Result(Struct, frozen=True, omit_defaults=True, gc=False):
    winner: Seat | None
    reason: Ending
    since: Millis
    limit: TimeLimit | None = None


class Setup(Struct, frozen=True, omit_defaults=True, gc=False):
    """What is fixed when the room opens."""

    code: RoomCode
    # The hash that the opening request carried, by which a retry knows the room as its own.
    opened_by: str
    opened_at: Millis
    game: str
    # The complete rules as JSON, so that a later change to a preset leaves the room alone.
    rules: str
    # The time to answer a shot or prove a fleet. In a relaxed room, the time for anything.
    read_ms: Millis
    # The features that a replica or a client must have, to go by those rules.
    requires: tuple[str, ...] = ()
    turn_ms: Millis | None = None
    verified: bool = False
    watchable: bool = False
    quick_match: bool = False
    relaxed: bool = False
    # Of a room against the AI: the `SeatJob` that summons it, as JSON.
    ai_job: str | None = None
    # Its entries in the room cap and in its address's share, to be removed when it closes.
    cap_entry: int | None = None
    share_entry: int | None = None
    # The key under which the limits count its opener, so that an operator can block that one.
    client: str | None = None
    # Both seats were kept for their players. It holds one round, and once closed is kept for its opener.
    kept: bool = False

    @property
    def has_visiting_ai(self) -> bool:
        """In a relaxed room the AI comes and goes with its opponent."""
        return self.relaxed and self.ai_job is not None


class Room(Struct, frozen=True, omit_defaults=True, gc=False):
    setup: Setup
    position: AnyPosition
    started_at: Millis
    round: int = 1
    # The `n` of the newest event.
    head: int = 0
    host: Player | None = None
    guest: Player | None = None
    # The gateways that hold spectators.
    watchers: tuple[str, ...] = ()
    wait: Wait | None = None
    # A result that stands once its winner has passed the referee's audit.
    claim: Result | None = None
    result: Result | None = None
    finished_at: Millis | None = None
    # Why the room will close once its round has finished and, if it is relaxed, its players know.
    closing: Closing | None = None
    closed_at: Millis | None = None
    # After an outage of ours, the room's timeouts count from here.
    reprieved_at: Millis = 0

    @property
    def referee(self) -> Referee[Any]:
        return stored_referee(self.setup.game, self.setup.rules)

    @property
    def cells(self) -> int:
        return self.referee.board.area

    @property
    def full(self) -> bool:
        return self.host is not None and self.guest is not None

    @property
    def has_begun(self) -> bool:
        """False for a quick match until both strangers have played. Till then nobody can win or lose it."""
        if not self.setup.quick_match:
            return True
        return self.full and not any(player.yet_to_play for player in self.players.values())

    @property
    def in_play(self) -> bool:
        return self.finished_at is None and self.claim is None

    @property
    def closed(self) -> bool:
        return self.closed_at is not None

    @property
    def phase(self) -> Phase:
        if self.finished_at is not None:
            return "finished"
        if not self.full:
            return "waiting"
        return "placing" if self.wait and self.wait.action in self.referee.setup_actions else "playing"

    @property
    def players(self) -> dict[Seat, Player]:
        return {seat: player for seat in SEATS if (player := getattr(self, seat))}

    @property
    def gateways(self) -> set[str]:
        """Those that hold a socket in this room."""
        gateways = set(self.watchers)
        for player in (self.host, self.guest):
            if player and player.connection and player.absent_since is None:
                gateways.add(player.connection.gateway)
        return gateways

    def player(self, seat: Seat) -> Player:
        player = self.host if seat == "host" else self.guest
        assert player is not None
        return player

    def seat_of(self, token_hash: str | None) -> Seat | None:
        return next((s for s, p in self.players.items() if token_hash and p.token_hash == token_hash), None)
