"""One game: it carries salvos and answers between a peer and a room."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import structlog

from fleetfire import ClientError, Fire, Refused, Replaced, Report
from fleetfire.games.board import Cell
from fleetfire.games.facts import Result
from fleetfire.games.moves import Move
from fleetfire.games.seats import Seat, other
from fleetfire.settings import Settings
from fleetfire_bridges.xl.autopilot import aim
from fleetfire_bridges.xl.cells import BOARD, cell_of, echo
from fleetfire_bridges.xl.errors import PeerFault, XlFault
from fleetfire_bridges.xl.peer import Peer
from fleetfire_bridges.xl.room import PEER, PILOT, XlRoom
from fleetfire_bridges.xl.rules import LARGEST_SALVO
from fleetfire_bridges.xl.wire import Pilot, Standing

log = structlog.get_logger(__name__)

# Before the bridge takes the seat back from a browser that is silent or gone. It outlasts a reload, and
# leaves time to answer a peer that waits 10 s, as we do.
_BROWSER_SECONDS = 4


class Terms(NamedTuple):
    game_id: str
    rules: str
    pilot: Pilot
    opponent: Pilot
    pilot_starts: bool
    is_received: bool

    def player(self, seat: Seat) -> Pilot:
        return self.pilot if seat == PILOT else self.opponent


class GameEnd(NamedTuple):
    winner: Seat
    reason: str


class XlGame:
    def __init__(self, terms: Terms, peer: Peer, room: XlRoom, settings: Settings) -> None:
        self.terms = terms
        self.peer = peer
        self.room = room
        self.has_autopilot = settings.xl_user_id is None
        self.ending: GameEnd | None = None
        # Water that the peer's seat has fired at only to pass its turn.
        self.passes: set[Cell] = set()
        self._settings = settings
        self._firing = {PILOT: asyncio.Lock(), PEER: asyncio.Lock()}
        # From sending a salvo to the peer until its answer has been checked.
        self._is_relaying = False

    @property
    def standing(self) -> dict[str, str]:
        if self.ending:
            return {"won": self.terms.player(self.ending.winner).user_id}
        return {"player_turn": self.terms.player(self.room.shooter).user_id}

    def engage_autopilot(self) -> None:
        self.has_autopilot = True
        self.room.notify()

    def end(self, winner: Seat, reason: str) -> None:
        """The first ending stands."""
        if self.ending is None:
            self.ending = GameEnd(winner, reason)
            log.info("game ended", room=self.room.code, won=winner == PILOT, reason=reason)
            self.room.notify()

    async def run(self) -> None:
        """Play to the end, and close the room."""
        tasks = [asyncio.create_task(work) for work in (self._follow(), self._conduct())]
        try:
            await self.room.until(lambda: self.ending)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            winner, reason = self.ending or GameEnd(PEER, "The bridge has stopped.")
            await self.room.close(reason, forfeit=winner == PILOT and not self.room.table.round.over)

    async def fire(self, seat: Seat, salvo: Sequence[str]) -> dict[str, str] | None:
        """A salvo from the user or the peer, and its results. None if the game ends without them."""
        room = self.room
        async with self._firing[seat]:
            # The peer's salvo may overtake its answer to ours.
            await room.until(
                lambda: self.ending or (room.awaits("FIRE", room.shooter) and not self._is_relaying)
            )
            if self.ending:
                return None
            if not room.awaits("FIRE", seat):
                raise XlFault("It is not your turn.")
            sea = room.sea(other(seat))
            earlier = len(sea)
            if cells := self._aim(seat, salvo):
                await self._launch(seat, Fire(cells=cells))
                await room.until(lambda: self.ending or (len(sea) > earlier and self._is_settled(seat)))
                if len(sea) == earlier:
                    return None
            return echo(salvo, sea[earlier : earlier + len(cells)])

    def shots_taken(self) -> list[Result]:
        """The pilot's sea, as the peer has left it."""
        return [result for result in self.room.sea(PILOT) if result.cell not in self.passes]

    def _is_settled(self, shooter: Seat) -> bool:
        """Whether play is known to go on after an answer."""
        return self.room.table.next is not None and not (shooter == PILOT and self._is_relaying)

    def _aim(self, seat: Seat, salvo: Sequence[str]) -> list[Cell]:
        """What to fire at in the room, which takes no used cell."""
        assert self.room.table.next is not None
        used = {result.cell for result in self.room.sea(other(seat))}
        allowed = self.room.table.next.shots or 1
        # The room allows no more shots than there are cells left, but a full salvo may repeat some.
        if len(salvo) > (allowed if allowed < BOARD.area - len(used) else LARGEST_SALVO):
            raise XlFault(f"That is {len(salvo)} shots, and this turn allows {allowed}.")
        named = [cell for cell in dict.fromkeys(map(cell_of, salvo)) if cell is not None]
        fresh = [cell for cell in named if cell not in used]
        if seat == PILOT:
            return fresh
        self.passes.difference_update(named)
        return fresh or self._pass(used)

    def _pass(self, used: set[Cell]) -> list[Cell]:
        """A room has no way to pass, so a salvo of nothing but repeats goes into open water."""
        taken = used.union(self.room.ship_cells)
        water = [cell for cell in BOARD.names if cell not in taken][:1]
        if not water:
            self.end(PILOT, str(self.peer.fault("keeps firing at cells that it has used.")))
        self.passes.update(water)
        return water

    async def _launch(self, seat: Seat, fire: Fire) -> None:
        room = self.room
        try:
            await (room.peer_seat.send(fire) if seat == PEER else room.pilot_seat.send(fire, room.table.n))
        except ClientError as error:
            if not self.ending:
                raise XlFault(str(error)) from None

    async def _follow(self) -> None:
        try:
            await self.room.follow()
            self._note_result()
        except ClientError as error:
            self.end(PEER, f"The game's room is lost. {error}")
        finally:
            self.end(PEER, "The room has closed.")

    async def _conduct(self) -> None:
        try:
            while not self.ending:
                await self._step()
        except PeerFault as fault:
            self.end(PILOT, str(fault))
        except ClientError as error:
            self._note_result()
            self.end(PEER, f"The game's room is lost. {error}")
        except Exception:
            log.exception("a game failed", room=self.room.code)
            self.end(PEER, "The bridge has failed.")

    async def _step(self) -> None:
        room = self.room
        await room.until(lambda: room.table.next or room.table.round.over)
        if room.table.round.over:
            self._note_result()
        elif room.awaits("REPORT", PEER):
            await self._relay()
        elif room.awaits("REPORT", PILOT):
            if (
                room.pilot_seat.is_held
                or PILOT in room.table.away
                or not await self._moves_on(_BROWSER_SECONDS)
            ):
                await self._move_for_pilot(room.truth())
        elif room.awaits("FIRE", PEER):
            if not await self._moves_on(seconds := self._settings.xl_turn_seconds):
                raise self.peer.fault(f"did not fire in {seconds:g} s.")
        elif self.has_autopilot:
            budget = self._settings.ai_decision_budget_ms / 1000
            await self._move_for_pilot(await aim(room.table.view, self._settings.xl_level, budget))
        else:
            await self._moves_on(None, or_autopilot=True)

    async def _moves_on(self, seconds: float | None, *, or_autopilot: bool = False) -> bool:
        """Wait for the next move. Meanwhile keep the pilot's seat filled: an empty one loses."""
        room, before = self.room, self.room.progress

        def has_moved() -> bool:
            return room.progress != before or room.table.round.over or (or_autopilot and self.has_autopilot)

        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not has_moved():
                    await room.until(lambda: has_moved() or PILOT in room.table.away)
                    if not await room.until(
                        lambda: has_moved() or PILOT not in room.table.away, _BROWSER_SECONDS
                    ):
                        await room.pilot_seat.take(room.table.n)
        return has_moved()

    async def _move_for_pilot(self, move: Move) -> None:
        """Make a move for the pilot, unless a browser does first."""
        room, before = self.room, self.room.progress
        try:
            seat = await room.pilot_seat.take(room.table.n)
            if room.progress != before:
                return
            made = await seat.send(move)
        except (Refused, Replaced) as error:
            if isinstance(error, Refused) and error.code != "CONFLICT":
                raise
            await room.until(lambda: room.progress != before or room.table.round.over, seconds=1)
        else:
            await room.until(lambda: room.table.n >= made.n)

    async def _relay(self) -> None:
        room = self.room
        self._is_relaying = True
        answers, standing = await self.peer.fire(self.terms.game_id, room.pending)
        # Refused if the pilot has resigned meanwhile, which the next step finds.
        try:
            reported = await room.peer_seat.send(Report(results=answers))
        except Refused as refusal:
            if refusal.code != "CONFLICT":
                raise
            await room.until(lambda: room.table.round.over)
            return
        await room.until(lambda: room.table.n >= reported.n and (room.table.next or room.table.round.over))
        if not room.table.round.over:
            self._check(standing)
            self._is_relaying = False
            room.notify()

    def _check(self, standing: Standing) -> None:
        """Two sides that disagree would each wait for the other."""
        if standing.won is not None:
            raise self.peer.fault("says that the game is over, with ships afloat on both sides.")
        if standing.player_turn == self.terms.player(other(self.room.shooter)).user_id:
            raise self.peer.fault(f"gave the turn to the wrong player under the rules {self.terms.rules}.")

    def _note_result(self) -> None:
        if (result := self.room.table.round.result) is None:
            return
        winner = result.winner or PEER
        loser = self.terms.player(other(winner)).name
        reasons = {
            "sunk": f"The fleet of {loser} is sunk.",
            "resigned": f"{loser} resigned.",
            "cheated": f"{loser} reported more misses than the sea has water.",
        }
        self.end(winner, reasons.get(result.reason, "The room has closed."))
