"""All that a tournament remembers. It is stored: read docs/reference/formats.md before changing it."""

from copy import copy
from random import Random
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from fleetfire.clock import Millis
from fleetfire.protocol.room_code import RoomCode
from fleetfire.protocol.tournaments import Decision, EntrantKind, Format, TournamentPhase


class Moment(NamedTuple):
    """What a tournament is told about the world."""

    now: Millis
    rng: Random
    # After an outage of ours, nobody is a no-show before this.
    back_by: Millis = 0


class Terms(Struct, frozen=True, omit_defaults=True):
    """What is fixed when the tournament opens."""

    code: RoomCode
    organiser_hash: str
    opened_at: Millis
    title: str
    game: str
    # The complete rules as JSON. In them the host moves first.
    rules: str
    format: Format
    turn_ms: Millis
    no_show_ms: Millis
    kept_ms: Millis
    # The features that a replica or a client must have, to go by those rules.
    requires: tuple[str, ...] = ()
    # The key under which the limits count its organiser. Its rooms count as that one's.
    client: str | None = None


class EntrantState(Struct, omit_defaults=True):
    id: int
    token_hash: str
    name: str
    kind: EntrantKind
    ai_level: str | None = None
    ai_token: str | None = None
    # It has asked for its next game.
    asked: bool = False
    # When it last began or ceased to ask. 0 if it has never come.
    seen_at: Millis = 0
    withdrawn: bool = False

    @property
    def is_ready(self) -> bool:
        return not self.withdrawn and (self.asked or self.kind == "ai")


class Match(Struct, omit_defaults=True):
    id: int
    # In a knockout these are the upper and the lower line, and None until known.
    sides: tuple[int | None, int | None]
    round: int | None = None
    # The lower line is the host.
    swapped: bool = False
    # How many games have been begun. With `id`, it names the newest.
    attempt: int = 0
    under_way: bool = False
    room: RoomCode | None = None
    games: tuple[RoomCode, ...] = ()
    draws: int = 0
    # Since when only its own entrants have been holding it up.
    called_at: Millis | None = None
    decision: Decision | None = None
    winner: int | None = None
    replayed_by: str | None = None

    @property
    def seats(self) -> tuple[int | None, int | None]:
        """The host and the guest."""
        return (self.sides[1], self.sides[0]) if self.swapped else self.sides

    @property
    def entrants(self) -> list[int]:
        return [side for side in self.seats if side is not None]

    @property
    def is_due(self) -> bool:
        return self.decision is None and not self.under_way and None not in self.sides


class TournamentState(Struct, omit_defaults=True):
    """Only a `draft` is ever changed."""

    terms: Terms
    # From the start of a knockout, in the order of the draw.
    entrants: list[EntrantState]
    matches: list[Match]
    last_id: int = 0
    started_at: Millis | None = None
    finished_at: Millis | None = None
    ended_early: bool = False
    # Rooms whose games no longer count, and which have yet to be closed.
    to_close: tuple[RoomCode, ...] = ()
    # It is gone for everyone, and what it has stored is being removed.
    discarded: bool = False

    def draft(self) -> "TournamentState":
        return replace(self, entrants=list(map(copy, self.entrants)), matches=list(map(copy, self.matches)))

    @property
    def phase(self) -> TournamentPhase:
        if self.finished_at is not None:
            return "finished"
        return "open" if self.started_at is None else "playing"

    @property
    def is_knockout(self) -> bool:
        return self.terms.format == "knockout"

    @property
    def expires_at(self) -> Millis:
        return (self.finished_at or self.started_at or self.terms.opened_at) + self.terms.kept_ms

    @property
    def under_way(self) -> list[Match]:
        return [match for match in self.matches if match.under_way]

    def is_gone(self, now: Millis) -> bool:
        """One that expires while it is being played is ended first, and then kept."""
        return self.discarded or (self.phase != "playing" and now >= self.expires_at)

    def next_id(self) -> int:
        self.last_id += 1
        return self.last_id

    def entrant(self, entrant_id: int) -> EntrantState:
        return next(entrant for entrant in self.entrants if entrant.id == entrant_id)

    def holder_of(self, token_hash: str | None) -> EntrantState | None:
        return next((entrant for entrant in self.entrants if entrant.token_hash == token_hash), None)

    def game_of(self, entrant_id: int) -> Match | None:
        return next((match for match in self.under_way if entrant_id in match.sides), None)
