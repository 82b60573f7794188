"""The bridge's games: how they begin, how many there may be, and finding one."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import structlog

from fleetfire import ClientError, Server
from fleetfire.server.tasks import Tasks
from fleetfire.settings import Settings
from fleetfire_bridges.leaving import LEAVE_SECONDS
from fleetfire_bridges.metrics import BridgeMetrics
from fleetfire_bridges.xl.dialler import Dialler
from fleetfire_bridges.xl.errors import CannotOpenGame, NoSuchGame, XlFault
from fleetfire_bridges.xl.game import Terms, XlGame
from fleetfire_bridges.xl.peer import Peer
from fleetfire_bridges.xl.room import PEER, XlRoom
from fleetfire_bridges.xl.rules import room_rules
from fleetfire_bridges.xl.wire import Challenge, HostAndPort, Pilot

log = structlog.get_logger(__name__)

# Finished games stay for late salvos, rematches and the page.
KEPT_GAMES = 100
_STOPPING = "The bridge has stopped."


class Games:
    def __init__(self, settings: Settings, server: Server, callback: HostAndPort) -> None:
        self.pilot = _pilot(settings)
        self.callback = callback
        # Oldest first.
        self.by_id: dict[str, XlGame] = {}
        self.metrics = BridgeMetrics("xl")
        self._settings = settings
        self._server = server
        self._dialler = Dialler(settings.xl_allow_peer, settings.xl_call_seconds)
        self._tasks = Tasks()
        # One for each game that is being agreed on. It is set when that has worked or failed.
        self._openings: set[asyncio.Event] = set()
        self._is_closed = False

    def find(self, game_id: str) -> XlGame:
        if game_id not in self.by_id:
            raise NoSuchGame("There is no such game.")
        return self.by_id[game_id]

    async def expect(self, game_id: str) -> XlGame:
        """Find a game for a salvo, which may overtake the peer's answer to our challenge."""
        waits = {asyncio.create_task(opening.wait()) for opening in self._openings}
        try:
            while waits and (game_id not in self.by_id or self.by_id[game_id].ending):
                _, waits = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()
        return self.find(game_id)

    async def accept(self, challenge: Challenge) -> XlGame:
        if challenge.user_id == self.pilot.user_id:
            raise XlFault("Both players have the same user_id.")
        with self._opening():
            peer = await self._peer_at(challenge.spaceship_protocol)
            # Whoever knows a game's id can fire in it.
            game_id = f"match-{secrets.token_hex(8)}"
            pilot_starts = secrets.choice((True, False))
            terms = Terms(game_id, challenge.rules, self.pilot, challenge, pilot_starts, is_received=True)
            return await self._begin(terms, peer)

    async def challenge(self, address: HostAndPort, rules: str) -> XlGame:
        with self._opening():
            peer = await self._peer_at(address)
            reply = await peer.challenge(
                Challenge(**self.pilot.model_dump(), spaceship_protocol=self.callback, rules=rules)
            )
            pilot_starts = reply.starting == self.pilot.user_id
            terms = Terms(reply.game_id, reply.rules, self.pilot, reply, pilot_starts, is_received=False)
            return await self._begin(terms, peer)

    async def close(self) -> None:
        self._is_closed = True
        for game in self.by_id.values():
            game.end(PEER, _STOPPING)
        await self._tasks.finish(within=LEAVE_SECONDS + 1)
        await self._dialler.close()

    @contextmanager
    def _opening(self) -> Iterator[None]:
        most = self._settings.xl_max_games
        if self._is_closed:
            raise CannotOpenGame(_STOPPING)
        if len(self._openings) + sum(game.ending is None for game in self.by_id.values()) >= most:
            raise CannotOpenGame(f"This bridge is playing its limit of {most} games. Try again later.")
        self._openings.add(opening := asyncio.Event())
        try:
            yield
        finally:
            self._openings.remove(opening)
            opening.set()

    async def _peer_at(self, address: HostAndPort) -> Peer:
        return Peer(self._dialler, await self._dialler.resolve(address))

    async def _begin(self, terms: Terms, peer: Peer) -> XlGame:
        rules = room_rules(terms.rules, host_starts=terms.pilot_starts)
        try:
            room = await XlRoom.open(self._server, rules, pilot=terms.pilot.name, peer=terms.opponent.name)
        except ClientError as error:
            raise CannotOpenGame(f"No room could be opened for the game. {error}") from None
        # Peers count their games from 1, so two of them may well choose one id.
        namesake = self.by_id.get(terms.game_id)
        if self._is_closed or (namesake and not namesake.ending):
            await room.close("The game could not begin.", forfeit=False)
            raise (
                CannotOpenGame(_STOPPING)
                if self._is_closed
                else peer.fault("chose a game_id that is in use.")
            )
        self.by_id.pop(terms.game_id, None)
        game = self.by_id[terms.game_id] = XlGame(terms, peer, room, self._settings)
        log.info("game began", room=room.code, peer=str(peer.address), rules=terms.rules)
        self._tasks.spawn(self._play(game))
        return game

    async def _play(self, game: XlGame) -> None:
        with self.metrics.games.track_inprogress():
            await game.run()
        finished = [game_id for game_id, kept in self.by_id.items() if kept.ending]
        for game_id in finished[:-KEPT_GAMES]:
            del self.by_id[game_id]


def _pilot(settings: Settings) -> Pilot:
    if settings.xl_user_id is not None:
        return Pilot(user_id=settings.xl_user_id, full_name=settings.xl_full_name or settings.xl_user_id)
    # Turns are told by user id, so two bridges must not share one.
    name = settings.xl_full_name or f"Fleetfire AI ({settings.xl_level})"
    return Pilot(user_id=f"fleetfire-{secrets.token_hex(3)}", full_name=name)
