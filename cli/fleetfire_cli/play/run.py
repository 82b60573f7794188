"""One run of the command: finding a seat, playing it, and keeping it or leaving it."""

import asyncio
import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from fleetfire import ClientError, Refused, Replaced, Server, Ticket
from fleetfire_cli.errors import CommandError
from fleetfire_cli.game_plan import GamePlan
from fleetfire_cli.game_session import (
    ROOM_GONE,
    cancel_on_signals,
    find_game,
    leave,
    prepare_streams,
    private_server,
    request_for,
)
from fleetfire_cli.play import wording
from fleetfire_cli.play.console import Console
from fleetfire_cli.play.offer import agree, choose_saved, say
from fleetfire_cli.play.person import InputEnded, Leave, Person, Quit
from fleetfire_cli.play.saved_games import SavedGame, saved_games
from fleetfire_cli.play.screen import Screen
from fleetfire_cli.play.text import harmless
from fleetfire_cli.play.transcript import Transcript
from fleetfire_cli.seated_player import fell_through


def run(plan: GamePlan, *, plain: bool, resume: bool) -> None:
    prepare_streams()
    is_typed = os.isatty(0)
    is_plain = plain or not (is_typed and os.isatty(1)) or os.environ.get("TERM") in ("dumb", "unknown")
    console = Transcript(is_scripted=not is_typed) if is_plain else Screen()
    game = None
    try:
        plan, game = _prepare(plan, console, is_typed=is_typed, resume=resume)
        asyncio.run(_Sitting(plan, console, game).go())
    except ClientError as error:
        raise CommandError(harmless(str(error))) from None
    except (InputEnded, EOFError):
        raise CommandError("The input ended before the game did.") from None
    except asyncio.CancelledError:
        raise CommandError("Stopped by a signal.") from None
    finally:
        if game:
            game.tidy()


def _prepare(
    plan: GamePlan, console: Console, *, is_typed: bool, resume: bool
) -> tuple[GamePlan, SavedGame | None]:
    warn = partial(console.tell, "fault")
    games = saved_games(warn)
    if chosen := choose_saved(plan, games, is_typed=is_typed, resume=resume):
        assert chosen.place is not None
        (url, code), request = chosen.place, chosen.seat_file.request
        name = request.name if request else None
        return replace(plan, server=url or None, room=code, ai=None, quick=False, name=name), chosen
    if plan.server is None:
        # A script will not be back, and a clock would run out before a person was.
        return plan, SavedGame.new(warn) if is_typed and plan.clock is None else None
    if plan.ai is None:
        plan = agree(plan, plan.server, is_typed=is_typed)
    request = request_for(plan)
    cut_short = next((game for game in games if request.repeats(game.seat_file.request)), None)
    return plan, cut_short or SavedGame.new(warn)


@dataclass
class _Sitting:
    plan: GamePlan
    console: Console
    game: SavedGame | None
    signalled: asyncio.Event = field(init=False)

    async def go(self) -> None:
        self.signalled = cancel_on_signals()
        plan, game = self.plan, self.game
        seat_file = game.seat_file if game else None
        store = game.store if game else None
        async with Server(plan.server) if plan.server else private_server(store) as server:
            if seat_file and seat_file.saved:
                if not await self._take_seat(server, seat_file.saved.ticket, is_new=False):
                    say("That match fell through before it began.")
                return
            is_relaxed = seat_file is not None and plan.clock is None
            play, tell = partial(self._take_seat, server), partial(self.console.tell, "note")
            await find_game(server, replace(plan, relaxed=is_relaxed), seat_file, play, tell)

    async def _take_seat(self, server: Server, ticket: Ticket, *, is_new: bool = True) -> bool:
        """False if a quick match fell through."""
        seat_file = self.game.seat_file if self.game else None
        try:
            async with server.connect(ticket) as connection:
                person = Person(connection, self.console, server.link(ticket.room_code), seat_file)
                return await self._play(person, is_new=is_new)
        except Refused as refusal:
            if seat_file and refusal.code in ROOM_GONE:
                seat_file.discard()
            raise

    async def _play(self, person: Person, *, is_new: bool) -> bool:
        scene, table = person.scene, person.table
        try:
            async with self.console.showing(scene):
                await person.sit()
        except Replaced:
            # The seat, and its file, are the other terminal's now.
            raise
        except Leave:
            last_word = "You have left the room."
        except BaseException as ending:
            if self._keeps_seat(person, ending, is_new=is_new):
                # The terminal may be gone.
                with suppress(OSError):
                    for line in scene.how_to_return():
                        say(line)
                if isinstance(ending, Quit) and not isinstance(ending, InputEnded):
                    return True
                raise
            if not isinstance(ending, Quit) or (isinstance(ending, InputEnded) and not table.round.over):
                await self._leave(person)
                raise
            last_word = "You have left the room."
        else:
            last_word = wording.farewell(table, scene.seat, has_rival_left=scene.has_rival_left)
        await self._leave(person)
        if fell_through(table):
            return False
        if table.round.over:
            self.console.keep_last_sight()
        say(last_word)
        return True

    def _keeps_seat(self, person: Person, ending: BaseException, *, is_new: bool) -> bool:
        scene, table = person.scene, person.table
        if not (self.game and self.game.seat_file.is_kept) or table.closed:
            return False
        if not scene.is_set:
            # A new room that this version cannot play is left at once.
            return not (is_new and (isinstance(ending, ClientError) or self.plan.quick))
        if person.is_awaiting_match:
            return False
        is_chosen = isinstance(ending, Quit | asyncio.CancelledError) and not self._is_cut_off
        return not (is_chosen and person.connection.caught_up and person.has_nothing_to_lose)

    @property
    def _is_cut_off(self) -> bool:
        """A closed terminal may end the input before its signal comes."""
        return self.signalled.is_set() or not (self.console.is_scripted or os.isatty(0))

    async def _leave(self, person: Person) -> None:
        await leave(person.connection)
        if self.game:
            self.game.seat_file.discard()
