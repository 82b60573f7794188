import pytest

from fleetfire.games.catalog import PRESETS
from fleetfire.server.broker.embedded import EmbeddedBroker
from fleetfire_rooms.organising.tournament_log import TOURNAMENTS, TournamentLog
from fleetfire_rooms.storage.records import Damaged, TooNew
from fleetfire_rooms.tournament.state import Terms, TournamentState


async def test_a_tournament_with_an_unknown_feature_is_declined_and_junk_is_damaged():
    broker = EmbeddedBroker()
    await broker.connect()
    log, rules = TournamentLog(broker), PRESETS["line"].model_dump_json()
    terms = Terms("ABCDEF", "hash", 1, "Cup", "line", rules, "knockout", 1, 1, 1, requires=("fog",))
    await log.create(TournamentState(terms, [], []))
    with pytest.raises(TooNew, match="fog"):
        await log.find("ABCDEF")
    await broker.stream(TOURNAMENTS).append("ABCDEF", b"junk")
    with pytest.raises(Damaged):
        await log.find("ABCDEF")
    await broker.close()
