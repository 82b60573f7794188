"""What a seat's command does to its room. Each is applied once at most, however often it arrives."""

from msgspec import Raw
from msgspec.structs import replace

from fleetfire.games.errors import Illegal, Malformed, RuleError
from fleetfire.games.moves import Move
from fleetfire.games.seats import Seat, other
from fleetfire.protocol import frames
from fleetfire.protocol.events import Chatted, Left, RematchOffered, Resigned, Revealed
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.messages import Act
from fleetfire_rooms.room.change import Change, Outcome, unchanged
from fleetfire_rooms.room.context import CONNECTS_PER_MOVE, MAX_CHATS, MAX_EVENTS_FOR_REMATCH, Context
from fleetfire_rooms.room.endings import depart, end_round, review_claim
from fleetfire_rooms.room.presence import holder, note_presence
from fleetfire_rooms.room.seating import require_open, start_next_round
from fleetfire_rooms.room.state import Connection, Room
from fleetfire_rooms.room.v1_seats import Relayed, has_v1_seat, is_v1_only
from fleetfire_rooms.room.waits import unproven_claimants


def act(room: Room, gateway: str, request: Act, command: frames.Command | None, context: Context) -> Outcome:
    seat = request.seat
    player = holder(room, seat, gateway, request.connection)
    connection = player.connection if player else None
    if _has_applied(connection, request):
        return unchanged(room)
    require_open(room)
    if player is None or connection is None:
        raise Refusal("replaced", "Another connection holds this seat.")
    if request.serial <= connection.serial:
        raise Refusal("not-now", "That came at the wrong moment.")

    cause: dict[str, object] = {"id": command.id} if command else {}
    if request.v1_frame and is_v1_only(room):
        cause["v1"] = Raw(request.v1_frame)
    change = Change(room, context, cause)
    change.update_player(
        seat,
        connection=replace(connection, serial=request.serial, refused=False),
        last_id=command.id if command else player.last_id,
    )
    try:
        if isinstance(command, Move):
            room.referee.check(command)
        if command and command.id <= player.last_id:
            raise Illegal(f"Each command needs an id above the last, which was {player.last_id}.")
        _apply(change, seat, command, concedes=request.concedes)
    except RuleError as error:
        raise Refusal("bad-request" if isinstance(error, Malformed) else "not-now", str(error)) from None
    if not change.room.closed:
        # A command proves that the seat is here, even if its gateway's silence had marked it away.
        note_presence(change, seat)
    outcome = change.outcome()
    return outcome if outcome.events else unchanged(room)


def was_applied(room: Room, gateway: str, request: Act) -> bool:
    player = holder(room, request.seat, gateway, request.connection)
    return _has_applied(player.connection if player else None, request)


def _has_applied(held: Connection | None, request: Act) -> bool:
    return held is not None and held.serial == request.serial and not held.refused


def rule_out(room: Room, gateway: str, request: Act) -> Outcome:
    """Record that a retried command was refused, so that a straggling copy is not applied later."""
    player = holder(room, request.seat, gateway, request.connection)
    if room.closed or not player or not player.connection or player.connection.serial >= request.serial:
        return unchanged(room)
    connection = replace(player.connection, serial=request.serial, refused=True)
    return unchanged(replace(room, **{request.seat: replace(player, connection=connection)}))


def _apply(change: Change, seat: Seat, command: frames.Command | None, *, concedes: bool) -> None:
    player = change.room.player(seat)
    if player.gone:
        raise Illegal("You have left this room.")
    if player.speaks_v1:
        _require_opponent(change.room)
    match command:
        case frames.Reveal():
            _reveal(change, seat, command)
        case Move():
            _move(change, seat, command, command.type, concedes=concedes)
        case frames.Chat():
            _spend_chat(change, seat)
            change.tell(Chatted(seat=seat, text=command.text))
        case frames.Resign():
            _require_opponent(change.room)
            _require_in_play(change.room)
            _resign(change, seat)
        case frames.Rematch():
            _offer_rematch(change, seat)
        case frames.Leave():
            change.tell(Left(seat=seat))
            depart(change, seat, "left")
        case None if is_v1_only(change.room):
            _spend_chat(change, seat)
            change.tell(Relayed(seat=seat))


def _move(change: Change, seat: Seat, move: Move, action: str, *, concedes: bool) -> None:
    """`concedes`: a v1 seat says with this move that it has lost, whatever the referee makes of it."""
    room, referee = change.room, change.room.referee
    if action not in referee.setup_actions:
        _require_opponent(room)
    if room.setup.verified:
        referee.check_provable(move)
    _require_in_play(room)
    position, facts = referee.play(room.position, seat, move, change.context.rng)
    verdict = referee.verdict(position)
    if concedes and (verdict is None or verdict.reason == "cheated"):
        _resign(change, seat)
        return
    change.update(position=position)
    _note_move(change, seat)
    change.tell(*facts)
    # Two v1 seats keep their own score: only GAME_OVER ends their game.
    if verdict and (concedes or not is_v1_only(room)):
        end_round(change, verdict.winner, verdict.reason, tied=verdict.winner is None)


def _note_move(change: Change, seat: Seat) -> None:
    room = change.room
    if room.player(seat).yet_to_play:
        change.update_player(seat, yet_to_play=False)
    if room.setup.relaxed:
        for each, player in room.players.items():
            change.update_player(each, connects=max(player.connects - CONNECTS_PER_MOVE, 0))


def _reveal(change: Change, seat: Seat, reveal: frames.Reveal) -> None:
    room = change.room
    if room.finished_at is None and not (room.claim and seat in unproven_claimants(room)):
        raise Illegal("Keep your fleet hidden until you are asked for it, or the round has finished.")
    if room.player(seat).honest is not None:
        raise Illegal("Your chance to reveal in this round has passed.")
    honest = room.referee.audit(room.position, seat, reveal)
    beaten = honest and room.referee.is_beaten(room.position, seat, reveal)
    change.update_player(seat, honest=honest, beaten=beaten)
    change.tell(Revealed(seat=seat, salt=reveal.salt, fleet=reveal.fleet, honest=honest))
    review_claim(change)


def _resign(change: Change, seat: Seat) -> None:
    change.update_player(seat, resigned=True)
    change.tell(Resigned(seat=seat))
    end_round(change, other(seat), "resigned")


def _offer_rematch(change: Change, seat: Seat) -> None:
    room = change.room
    if room.finished_at is None:
        raise Illegal("Finish this round first.")
    if room.setup.kept:
        raise Illegal("This room holds one game only.")
    if room.player(seat).wants_rematch:
        raise Illegal("You have already offered a rematch.")
    if room.closing is not None:
        raise Illegal("Your opponent has left.")
    if has_v1_seat(room):
        raise Illegal("Your opponent's client cannot play a rematch.")
    if room.head >= MAX_EVENTS_FOR_REMATCH:
        raise Refusal("not-now", "This room has held all the rounds it can. Open a new one.", limit="events")
    change.update_player(seat, wants_rematch=True)
    change.tell(RematchOffered(seat=seat))
    if room.player(other(seat)).wants_rematch:
        start_next_round(change)


def _spend_chat(change: Change, seat: Seat) -> None:
    chats = change.room.player(seat).chats
    if chats >= MAX_CHATS:
        raise Refusal("not-now", f"You have sent all {MAX_CHATS} messages that a round allows.", limit="chat")
    change.update_player(seat, chats=chats + 1)


def _require_opponent(room: Room) -> None:
    if not room.full:
        raise Illegal("There is no opponent yet.")


def _require_in_play(room: Room) -> None:
    if not room.in_play:
        raise Illegal("This round is over.")
