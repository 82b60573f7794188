"""Single games and their replays, in this process."""

import pytest

from fleetfire import Table
from fleetfire.games.catalog import PRESETS
from fleetfire.games.naval.fleet import Defence
from fleetfire.protocol.events import parse_server_frame
from fleetfire_cli.arena.entrants import ArenaEntrant, BuiltIn, enter
from fleetfire_cli.arena.game import ArenaGame
from fleetfire_cli.arena.replays import ReplayFolder, replay_of
from fleetfire_cli.arena.tournament import ArenaTournament, rules_for
from fleetfire_cli.errors import CommandError
from tests.cli.bots.running import write


class Watched(BuiltIn):
    def __init__(self, level):
        super().__init__(level)
        self.views = []

    def move(self, view):
        self.views.append(view)
        return super().move(view)


def tournament_of(game, *flags, levels=("hard", "easy"), seed=1):
    entrants = [ArenaEntrant(level, level) for level in levels]
    return ArenaTournament(game, rules_for(game, flags), entrants, 4, seed, 5, False, True)


def play(tournament):
    fixture, bots = next(tournament.fixtures()), {"host": Watched("hard"), "guest": Watched("easy")}
    outcome, log = ArenaGame(tournament.rules, bots, fixture.seed).play()
    return (
        outcome,
        [parse_server_frame(line) for line in replay_of(tournament, fixture, log).splitlines()],
        bots,
    )


@pytest.mark.parametrize("game", PRESETS)
def test_bot_sees_just_what_a_client_makes_of_the_replay(game):
    outcome, events, bots = play(tournament_of(game))
    table, views = Table("host"), []
    for event in events:
        table.apply(event)
        if table.duty in ("FIRE", "DRAW"):
            views.append(table.view)
    assert views == bots["host"].views
    assert (table.round.result.winner, outcome.winner, outcome.forfeit) == ("host", "host", None)
    assert [shown.honest for shown in table.round.revealed.values()] == [True, True] * (game != "line")


@pytest.mark.parametrize("flags", [(), ("salvo=own_ships",), ("again=hit", "announce=hit")])
def test_loser_fires_on_until_it_has_sunk_the_fleet_too(flags):
    tournament = tournament_of("classic", *flags)
    outcome, events, bots = play(tournament)
    fleet = next(event.fleet for event in events if event.type == "REVEALED" and event.seat == "host")
    last = bots["guest"].views[-1]
    answers = Defence(tournament.rules, fleet).answer(shot.cell for shot in last.shots)
    assert [answer.outcome for answer in answers] == [shot.outcome for shot in last.shots]
    assert (len(last.hits), outcome.shots["guest"]) == (16, len(last.shots) + 1)
    assert (
        sum(len(e.cells) for e in events if e.type == "FIRED" and e.seat == "host") == outcome.shots["host"]
    )


def test_bot_that_runs_out_of_ammunition_has_no_count_of_shots():
    outcome, events, _ = play(tournament_of("arsenal", "ammo=5"))
    assert [event.reason for event in events if event.type == "FINISHED"] == ["out_of_ammo"]
    assert outcome.shots == {}


def test_first_move_swaps_and_a_pair_s_games_depend_on_the_seed_but_not_on_the_others():
    def games(**terms):
        return [(fixture.host, fixture.seed) for fixture in tournament_of("xl", **terms).fixtures()][:4]

    assert [host for host, _ in games()] == [0, 1, 0, 1]
    assert games() == games(levels=("hard", "easy", "medium"))
    assert len(set(games() + games(seed=2))) == 8


def test_repeated_name_gets_a_number():
    entrants = enter(["hard", "HARD", "hard"], move_seconds=5, show_output=False)
    assert [entrant.name for entrant in entrants] == ["hard", "hard (2)", "hard (3)"]


@pytest.mark.parametrize(
    ("attempt", "refusal"),
    [
        (lambda: enter(["hard"], move_seconds=5, show_output=False), "Name 2 to 100 bots or levels"),
        (lambda: enter(["hard", "hrad"], move_seconds=5, show_output=False), "neither a file nor a level"),
        (lambda: rules_for("chess", []), "There is no game 'chess'"),
        (lambda: rules_for("xl", ["size=5"]), "does not fit"),
        (lambda: rules_for("xl", ["first=guest"]), "The arena swaps the first move"),
    ],
)
def test_bad_terms_are_refused(attempt, refusal):
    with pytest.raises(CommandError, match=refusal):
        attempt()


def test_earlier_replays_are_not_overwritten(tmp_path):
    write(tmp_path, "1-hard-vs-easy.jsonl", "")
    with pytest.raises(CommandError, match="It has replays already"):
        ReplayFolder(tmp_path)
