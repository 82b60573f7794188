"""How a round ends, how its winner proves fair play, and how a room closes."""

from collections.abc import Iterable

from fleetfire.games.facts import Ending
from fleetfire.games.seats import SEATS, Seat, other
from fleetfire.protocol.events import Claimed, Closed, Closing, Finished, TimeLimit
from fleetfire_rooms.room.change import Change, Outcome
from fleetfire_rooms.room.context import Context
from fleetfire_rooms.room.state import Player, Result, Room
from fleetfire_rooms.room.waits import claimants, unproven_claimants


def end_round(
    change: Change, winner: Seat | None, reason: Ending, limit: TimeLimit | None = None, *, tied: bool = False
) -> None:
    """Finish, or in a verified room first ask for proof. In a tie, both seats must give it."""
    room = change.room
    if not room.has_begun:
        close(change, "no_show", limit)
        return
    needs_proof = (
        room.setup.verified
        and (winner is not None or tied)
        and all(room.referee.has_committed(room.position, seat) for seat in claimants(winner))
    )
    if not needs_proof:
        _finish(change, winner, reason, limit)
        return
    change.update(claim=Result(winner, reason, change.now, limit))
    change.tell(Claimed(winner=winner, reason=reason, limit=limit))
    review_claim(change)


def review_claim(change: Change) -> None:
    """Settle the claim, once every claimant has passed or failed the referee's audit."""
    room, claim = change.room, change.room.claim
    if claim is None or unproven_claimants(room):
        return
    players = [room.player(seat) for seat in claimants(claim.winner)]
    # Against a cheat even a sunk fleet wins, since the shots that sank it were not fairly earned.
    was_cheated = claim.reason == "cheated" or any(not (p.honest or p.excused) for p in players)
    if all(player.honest and (was_cheated or not player.beaten) for player in players):
        _finish(change, claim.winner, claim.reason, claim.limit)
    elif was_cheated:
        _pass_on(change, "cheated", SEATS)
    elif all(player.honest for player in players):
        _pass_on(change, "sunk", [seat for seat in SEATS if not room.player(seat).beaten])
    else:
        # The winner was away, which is no gift to the loser. After a tie, the one who did give proof wins.
        _pass_on(change, "abandoned", claimants(claim.winner), "proof")


def fail_claimants(change: Change, seats: Iterable[Seat] = SEATS) -> None:
    """Their time for proof is over."""
    for seat in set(seats) & set(unproven_claimants(change.room)):
        change.update_player(seat, honest=False, excused=not change.room.player(seat).present)
    review_claim(change)


def depart(change: Change, seat: Seat, closing: Closing, limit: TimeLimit | None = None) -> None:
    """The seat is gone for good. It loses a round in play, and the room closes once that is settled."""
    change.update_player(seat, gone=True)
    room = change.room
    if room.finished_at is not None or not room.full:
        close(change, closing)
        return
    change.update(closing=room.closing or closing)
    if room.claim is None:
        end_round(change, other(seat), "abandoned", limit)
    else:
        fail_claimants(change, [seat])


def close(change: Change, reason: Closing, limit: TimeLimit | None = None) -> None:
    """Nobody wins a round that is still open. A relaxed room waits for whoever has not seen its end."""
    change.update(closing=reason)
    if change.room.finished_at is None:
        _finish(change, None, "abandoned", limit)
    elif reason == "operator" or not _awaits_a_reader(change):
        change.update(closed_at=change.now)
        change.tell(Closed(reason=reason))


def close_by_operator(room: Room, context: Context) -> Outcome:
    change = Change(room, context)
    if not room.closed:
        close(change, "operator")
    return change.outcome()


def _pass_on(change: Change, reason: Ending, seats: Iterable[Seat], limit: TimeLimit | None = None) -> None:
    """A claim has failed. The win goes to the one of these seats that may have it, once it gives proof."""
    room = change.room
    heir = next((seat for seat in seats if _may_win(room.player(seat))), None)
    if heir is None:
        _finish(change, None, "cheated" if reason == "cheated" else "abandoned", limit)
    elif room.player(heir).honest:
        _finish(change, heir, reason, limit)
    else:
        end_round(change, heir, reason)


def _may_win(player: Player) -> bool:
    return player.honest is not False and not (player.resigned or player.gone)


def _awaits_a_reader(change: Change) -> bool:
    room = change.room
    is_kept = room.setup.relaxed and change.now < (room.finished_at or 0) + room.setup.read_ms
    return is_kept and room.full and any(not (p.present or p.bot or p.gone) for p in room.players.values())


def _finish(change: Change, winner: Seat | None, reason: Ending, limit: TimeLimit | None) -> None:
    change.update(claim=None, result=Result(winner, reason, change.now, limit), finished_at=change.now)
    change.tell(Finished(winner=winner, reason=reason, limit=limit))
    if change.room.closing is not None:
        close(change, change.room.closing)
