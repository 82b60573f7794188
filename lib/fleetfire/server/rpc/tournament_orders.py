"""What can be asked of a tournament. Each travels in an `AskTournament`, and is safe to repeat."""

from msgspec import Struct

from fleetfire.protocol.tournaments import EntrantKind


class _Order(Struct, array_like=True, frozen=True):
    """Each names its `tag`, as a message does."""


class Show(_Order, tag="Show", frozen=True):
    pass


class Admit(_Order, tag="Admit", frozen=True):
    token_hash: str
    name: str
    kind: EntrantKind
    # Of the AI, which is handed its token with each job.
    level: str | None = None
    token: str | None = None


class SetReady(_Order, tag="SetReady", frozen=True):
    is_ready: bool


class Remove(_Order, tag="Remove", frozen=True):
    entrant: int


class Start(_Order, tag="Start", frozen=True):
    pass


class SettleMatch(_Order, tag="SettleMatch", frozen=True):
    match: int
    winner: int | None


class ReplayMatch(_Order, tag="ReplayMatch", frozen=True):
    match: int
    # Tells a repeat of this order from a new one.
    key_hash: str


class End(_Order, tag="End", frozen=True):
    pass


class Discard(_Order, tag="Discard", frozen=True):
    pass


Order = Show | Admit | SetReady | Remove | Start | SettleMatch | ReplayMatch | End | Discard
