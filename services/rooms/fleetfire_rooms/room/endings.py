"""How a round ends, how its winner proves fair play, and how a room closes."""

from fleetfire.games.facts import Ending
from fleetfire.games.seats import SEATS, Seat, other
from fleetfire.protocol.events import Claimed, Closed, Closing, Finished
from fleetfire_rooms.room.change import Change, Outcome
from fleetfire_rooms.room.context import Context
from fleetfire_rooms.room.state import Claim, Room
from fleetfire_rooms.room.waits import claimants, unproven_claimants


def end_round(change: Change, winner: Seat | None, reason: Ending, *, tied: bool = False) -> None:
    """Finish, or in a verified room first ask for proof. In a tie, both seats must give it."""
    room = change.room
    needs_proof = (
        room.setup.verified
        and (winner is not None or tied)
        and all(room.referee.has_committed(room.position, seat) for seat in claimants(winner))
    )
    if not needs_proof:
        _finish(change, winner, reason)
        return
    change.update(claim=Claim(winner, reason, change.now))
    change.tell(Claimed(winner=winner, reason=reason))
    review_claim(change)


def review_claim(change: Change) -> None:
    """Settle the claim, once every claimant has passed or failed the referee's audit."""
    room, claim = change.room, change.room.claim
    if claim is None or unproven_claimants(room):
        return
    if all(room.player(seat).honest for seat in claimants(claim.winner)):
        _finish(change, claim.winner, claim.reason)
        return
    runner_up = next((seat for seat in SEATS if room.player(seat).honest is not False), None)
    if runner_up is None or room.player(runner_up).honest:
        _finish(change, runner_up, "cheated")
    else:
        end_round(change, runner_up, "cheated")


def fail_claimants(change: Change) -> None:
    for seat in unproven_claimants(change.room):
        change.update_player(seat, honest=False)
    review_claim(change)


def depart(change: Change, seat: Seat, closing: Closing) -> None:
    """The seat is gone for good. It loses a round in play, and the room closes once that is settled."""
    change.update_player(seat, gone=True, honest=bool(change.room.player(seat).honest))
    room = change.room
    if room.finished_at is not None or not room.full:
        close(change, closing)
        return
    change.update(closing=room.closing or closing)
    if room.claim is None:
        end_round(change, other(seat), "abandoned")
    else:
        review_claim(change)


def close(change: Change, reason: Closing) -> None:
    """Close now. Nobody wins a round that is still open."""
    if change.room.finished_at is None:
        change.update(closing=reason)
        _finish(change, None, "abandoned")
    else:
        change.update(closing=reason, closed_at=change.now)
        change.tell(Closed(reason=reason))


def close_by_operator(room: Room, context: Context) -> Outcome:
    change = Change(room, context)
    if not room.closed:
        close(change, "operator")
    return change.outcome()


def _finish(change: Change, winner: Seat | None, reason: Ending) -> None:
    change.update(claim=None, finished_at=change.now)
    change.tell(Finished(winner=winner, reason=reason))
    if change.room.closing is not None:
        close(change, change.room.closing)
