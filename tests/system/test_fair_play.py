"""In a verified room a liar cannot win. Each cheat here knows where to aim, so it sinks the fleet first."""

import asyncio

import pytest

from fleetfire import Answer, Fire, PlacedShip, Player, Report, Secret, Server
from tests.lib.client.playing import SMALL
from tests.lib.games.examples import SALT
from tests.system.bots import of_type, play_all, seated


def fleet(cruiser, boat):
    return [PlacedShip(ship="CRUISER", cells=cruiser.split()), PlacedShip(ship="BOAT", cells=boat.split())]


FLEET = fleet("A1 A2 A3", "C1 C2")
WINNING = ["A1", "A2", "A3", "C1", "C2"]
LOSING = ["C1", "C2", "A1", "E1", "E2"]


class Honest(Player):
    def __init__(self, connection, targets):
        super().__init__(connection, lambda view, rng, budget: Fire(cells=[targets[len(view.shots)]]))
        send = connection.send

        async def tampered(move):
            return await send(await self.tamper(move))

        connection.send = tampered

    async def place(self):
        return FLEET

    async def tamper(self, move):
        return move


class Misreports(Honest):
    """Gives one false answer."""

    truth = lie = None

    async def tamper(self, move):
        if isinstance(move, Report) and move.results[0].outcome == self.truth:
            self.truth = None
            return Report(results=[Answer(outcome=self.lie)])
        return move


class DeniesAHit(Misreports):
    truth, lie = "HIT", "MISS"


class HidesASinking(Misreports):
    truth, lie = "SUNK", "HIT"


class TwoFaced(Honest):
    """Commits to one fleet. It answers truthfully for another, and reveals that."""

    committed = played = None

    async def keep(self, round_number, secret):
        return Secret(salt=SALT, fleet=self.committed)

    async def tamper(self, move):
        secret, table = Secret(salt=SALT, fleet=self.played), self.table
        if isinstance(move, Report):
            return Report(
                results=table.round.defence(table.rules, table.seat, self.played).answer(table.next.cells)
            )
        return secret if isinstance(move, Secret) else move


class MovesAShip(TwoFaced):
    committed, played = FLEET, fleet("A1 A2 A3", "D4 D5")


class CommitsToAnIllegalFleet(TwoFaced):
    committed = played = fleet("A1 A2 A3", "B5 D5")


class WillNotReveal(Honest):
    async def tamper(self, move):
        return await asyncio.Future() if isinstance(move, Secret) else move


@pytest.fixture
async def server(cluster):
    async with Server(cluster.url) as server:
        yield server


def verified(server, **options):
    return seated(server, rules=SMALL, verified=True, **options)


def outcome(table):
    result, honesty = table.round.result, {seat: shown.honest for seat, shown in table.round.revealed.items()}
    return result.winner, result.reason, honesty


async def test_same_shots_win_for_a_bot_that_does_not_cheat(server):
    async with verified(server) as (_, host, guest):
        _, table = await play_all(Honest(host, WINNING), Honest(guest, LOSING))
    assert outcome(table) == ("host", "sunk", {"host": True, "guest": True})


@pytest.mark.parametrize("cheat", [DeniesAHit, MovesAShip, CommitsToAnIllegalFleet, HidesASinking])
async def test_cheat_claims_the_game_and_loses_it(server, cheat):
    async with verified(server) as (ticket, host, guest):
        _, table = await play_all(cheat(host, WINNING), Honest(guest, LOSING))
        claims = of_type("CLAIMED", await server.replay(ticket))
    assert [(claim.winner, claim.reason) for claim in claims] == [("host", "sunk"), ("guest", "cheated")]
    assert outcome(table) == ("guest", "cheated", {"host": False, "guest": True})


async def test_winner_that_will_not_reveal_loses(server):
    async with verified(server, read_seconds=3) as (_, host, guest):
        stalling = asyncio.create_task(WillNotReveal(host, WINNING).play())
        table = await Honest(guest, LOSING).play()
        stalling.cancel()
    assert outcome(table) == ("guest", "cheated", {"guest": True})


async def test_two_liars_both_lose(server):
    async with verified(server) as (_, host, guest):
        table, _ = await play_all(DeniesAHit(host, WINNING), HidesASinking(guest, LOSING))
    assert outcome(table) == (None, "cheated", {"host": False, "guest": False})
