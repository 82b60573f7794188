"""Calls to another instance, with allowance for the ways in which instances differ."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import quote

from fleetfire import Answer
from fleetfire.games.board import Cell
from fleetfire.games.moves import Outcome
from fleetfire.protocol.text import clean_text
from fleetfire_bridges.xl.cells import cell_of, shot_at
from fleetfire_bridges.xl.dialler import Dialler, PeerReply, Target
from fleetfire_bridges.xl.errors import PeerFault, XlFault
from fleetfire_bridges.xl.wire import ROOT, Acceptance, Challenge, M, SalvoAnswer, Standing, parse

# A salvo may overtake our previous answer. Peers then say "no such game" or "not your turn", as one of these.
_TOO_EARLY = (400, 404, 409, 500)
# Three seconds in all: a peer needs only the time to store what we have told it.
_PAUSES_SECONDS = (0.05, 0.15, 0.4, 0.8, 1.6)


class Peer:
    def __init__(self, dialler: Dialler, target: Target) -> None:
        self.address = target.address
        self._dialler = dialler
        self._target = target
        self._method = "PUT"

    def fault(self, deed: str) -> PeerFault:
        return PeerFault(f"The peer at {self.address} {deed}")

    async def challenge(self, challenge: Challenge) -> Acceptance:
        body = challenge.model_dump()
        reply = await self._dialler.call(self._target, "POST", f"{ROOT}/protocol/game/new", body)
        acceptance = self._read(Acceptance, reply)
        if acceptance.user_id == challenge.user_id:
            raise self.fault("has the same user_id as this bridge.")
        if acceptance.starting not in (acceptance.user_id, challenge.user_id):
            raise self.fault("wants neither player to start.")
        return acceptance

    async def fire(self, game_id: str, cells: Sequence[Cell]) -> tuple[list[Answer], Standing]:
        """An answer for each cell, in order, and how the peer says that the game stands."""
        reply = await self._send(game_id, cells)
        for pause in _PAUSES_SECONDS:
            if reply.status not in _TOO_EARLY or _says_game_over(reply):
                break
            await asyncio.sleep(pause)
            reply = await self._send(game_id, cells)
        if _says_game_over(reply):
            raise self.fault("has ended the game.")
        answer = self._read(SalvoAnswer, reply)
        outcomes: dict[Cell | None, Outcome] = {cell_of(shot): word for shot, word in answer.salvo.items()}
        if unanswered := [shot_at(cell) for cell in cells if cell not in outcomes]:
            raise self.fault(f"gave no result for {', '.join(unanswered)}.")
        return [Answer(outcome=outcomes[cell]) for cell in cells], answer.game

    async def _send(self, game_id: str, cells: Sequence[Cell]) -> PeerReply:
        path = f"{ROOT}/protocol/game/{quote(game_id, safe='')}"
        body = {"salvo": [shot_at(cell) for cell in cells]}
        reply = await self._dialler.call(self._target, self._method, path, body)
        if reply.status == 405 and self._method == "PUT":
            self._method = "POST"
            return await self._send(game_id, cells)
        return reply

    def _read(self, model: type[M], reply: PeerReply) -> M:
        if 300 <= reply.status < 400:
            raise self.fault("answered with a redirect, which is never followed.")
        if not 200 <= reply.status < 300:
            raise self.fault(f"answered {reply.status}{_complaint(reply.body)}")
        try:
            return parse(model, reply.body)
        except XlFault as fault:
            raise self.fault(f"gave a wrong answer: {fault}") from None


def _says_game_over(reply: PeerReply) -> bool:
    with suppress(XlFault):
        return reply.status == 404 and parse(SalvoAnswer, reply.body).game.won is not None
    return False


def _complaint(body: bytes) -> str:
    text = body.decode(errors="replace")
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        text = str(json.loads(text)["error_message"])
    return f": {words}" if (words := clean_text(text, 120)) else "."
