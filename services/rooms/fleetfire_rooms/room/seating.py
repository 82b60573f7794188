"""Opening a room, taking its seats, and starting its rounds."""

import json
from typing import Any

from fleetfire.clock import Millis
from fleetfire.games.catalog import stored_referee
from fleetfire.games.facts import Next
from fleetfire.games.referee import Referee
from fleetfire.games.seats import SEATS, Seat, other
from fleetfire.protocol.events import REPLAY_FORMAT, Away, Joined, Opened, Started
from fleetfire.protocol.http import Names, RoomInfo, RoundResult
from fleetfire.server.refusal import Refusal
from fleetfire_rooms.room.change import Change, Outcome, unchanged
from fleetfire_rooms.room.context import Context
from fleetfire_rooms.room.state import Player, Room, Setup
from fleetfire_rooms.room.waits import awaited_in


def newcomer(
    token_hash: str, name: str | None, now: Millis, *, bot: bool = False, says_bot: bool = False
) -> Player:
    return Player(token_hash, seated_at=now, name=name or None, bot=bot, says_bot=says_bot, absent_since=now)


def open_room(setup: Setup, players: dict[Seat, Player], context: Context) -> Outcome:
    referee = stored_referee(setup.game, setup.rules)
    first = _first_to_move(referee, 1, context)
    position = referee.start(first, context.rng)
    change = Change(Room(setup, position, started_at=context.now), context)
    change.tell(
        Opened(
            format=REPLAY_FORMAT,
            room_code=setup.code,
            game=setup.game,
            rules=json.loads(setup.rules),
            turn_seconds=setup.turn_ms and seconds(setup.turn_ms),
            read_seconds=seconds(setup.read_ms),
            verified=setup.verified,
            watchable=setup.watchable,
            quick_match=setup.quick_match,
            single_round=setup.kept,
            pace="relaxed" if setup.relaxed else "live",
            away_seconds=None if setup.relaxed else seconds(context.policy.idle),
            requires=list(setup.requires) or None,
        )
    )
    for seat, player in players.items():
        seat_player(change, seat, player)
    change.tell(Started(round=1, first=first, forecast=referee.forecast(position)))
    if setup.has_visiting_ai:
        # The AI stays only while its opponent does, so it must know if that one never comes.
        change.tell(Away(seat="host"))
    return change.outcome()


def join(
    room: Room, token_hash: str, name: str | None, context: Context, *, says_bot: bool = False
) -> Outcome:
    require_open(room)
    if room.seat_of(token_hash) == "guest":
        return unchanged(room)
    require_free(room, "guest")
    change = Change(room, context)
    seat_player(change, "guest", newcomer(token_hash, name, context.now, says_bot=says_bot))
    return change.outcome()


def seat_player(change: Change, seat: Seat, player: Player) -> None:
    # The wait starts again, because no clock runs until both seats are taken.
    change.update(**{seat: player}, wait=None)
    change.tell(Joined(seat=seat, name=player.name, bot=player.bot or player.says_bot))
    if change.room.setup.quick_match and change.room.full:
        for each in SEATS:
            change.update_player(each, yet_to_play=True)


def start_next_round(change: Change) -> None:
    referee, number = change.room.referee, change.room.round + 1
    first = _first_to_move(referee, number, change.context)
    position = referee.start(first, change.context.rng)
    change.update(round=number, position=position, started_at=change.now, finished_at=None, result=None)
    for seat in SEATS:
        change.update(**{seat: change.room.player(seat).for_next_round()})
    change.tell(Started(round=number, first=first, forecast=referee.forecast(position)))


def describe(room: Room, *, to_seat: bool = False) -> RoomInfo:
    setup = room.setup
    info = RoomInfo(
        room_code=setup.code,
        game=setup.game,
        rules=json.loads(setup.rules),
        phase=room.phase,
        names=Names(host=room.host and room.host.name, guest=room.guest and room.guest.name),
        free_seat=not room.full,
        turn_seconds=setup.turn_ms and seconds(setup.turn_ms),
        verified=setup.verified,
        watchable=setup.watchable,
        pace="relaxed" if setup.relaxed else "live",
        requires=list(setup.requires) or None,
    )
    if not to_seat:
        return info
    awaited, result = awaited_in(room), room.result
    return info.model_copy(
        update={
            "round": room.round,
            "next": awaited and Next(**awaited.json_fields, deadline=room.wait and room.wait.deadline),
            "result": result and RoundResult(winner=result.winner, reason=result.reason, limit=result.limit),
        }
    )


def no_such_room() -> Refusal:
    return Refusal("no-such-room", "There is no room with that code. It may have closed.")


def require_open(room: Room) -> None:
    if room.closed:
        raise no_such_room()


def require_free(room: Room, seat: Seat) -> None:
    if seat == "guest" and room.host is None:
        raise Refusal("no-host-yet", "The host has not arrived yet. Try again in a moment.")
    if seat in room.players:
        raise Refusal("seat-taken", "That seat is already taken.")


def _first_to_move(referee: Referee[Any], round_number: int, context: Context) -> Seat:
    first = referee.first
    if first == "random":
        return context.rng.choice(SEATS)
    return first if round_number % 2 else other(first)


def seconds(duration: Millis) -> int | float:
    return duration // 1000 if duration % 1000 == 0 else duration / 1000
