"""The AI's opponent in these tests: always the same fleet and the same shots."""

from random import Random

from fleetfire import Player
from fleetfire.games.naval.placement import random_fleet
from tests.lib.client.playing import in_reading_order, until


class Opponent(Player):
    """Before its fourth shot it awaits `interlude()`. No game in these tests is over by then."""

    def __init__(self, connection, interlude=None, rounds=1):
        super().__init__(connection, in_reading_order, rounds=rounds)
        self._interlude = interlude

    async def place(self):
        return random_fleet(self.table.rules, Random(1))

    async def move(self):
        if self._interlude and len(self.table.view.shots) == 3:
            await self._interlude()
        return await super().move()


async def play_ai(server, interlude=None, *, rounds=1, ai="hard", **options):
    """Play until the AI has revealed its last fleet, leave, and return the room's events."""
    ticket = await server.create(ai=ai, **options)
    async with server.connect(ticket) as seat:
        table = await Opponent(seat, interlude, rounds).play()
        if "guest" not in table.round.revealed:
            await until(seat, "REVEALED", seat="guest")
        await seat.leave()
    return await server.replay(ticket)


def of_ai(kind, events):
    return [event for event in events if event.type == kind and event.seat == "guest"]


def was_fair(events):
    endings = {event.reason for event in events if event.type == "FINISHED"}
    return endings == {"sunk"} and {event.honest for event in of_ai("REVEALED", events)} == {True}
