"""Compares a round robin's matches and standings with the stored rooms that its entrants sat in."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

from benchmarks.chaos.evidence import Json
from benchmarks.chaos.harms import Findings, Harm


class _Game(NamedTuple):
    code: str
    names: frozenset[str]
    winner: str | None
    began: int
    ended: int


def check_tournament(tournament: Json, rooms: dict[str, list[Json]]) -> Findings:
    """`rooms` has every stored room's events. No name is used in two tournaments."""
    names = {row["id"]: row["name"] for row in tournament["standings"]}
    everyone = set(names.values())
    games = [game for code, events in rooms.items() if (game := _read(code, events)).names & everyone]
    for match in tournament["matches"]:
        pair = {names[match["host"]], names[match["guest"]]}
        played = [game for game in games if game.names == pair]
        if len(played) > 1:
            yield Harm.GAME_DOUBLED, f"{sorted(pair)} met in {[game.code for game in played]}"
        elif not played:
            yield Harm.GAME_LOST, f"{sorted(pair)} never met"
        elif (match["decision"], names.get(match["winner"])) != ("played", played[0].winner):
            yield Harm.RESULT_LOST, f"{played[0].winner} won {played[0].code}, but its match is {match}"
    for one, other in combinations(games, 2):
        if one.names & other.names and max(one.began, other.began) < min(one.ended, other.ended):
            yield Harm.GAME_DOUBLED, f"a bot played {one.code} and {other.code} at once"
    yield from _check_standings(tournament["standings"], games)


def _read(code: str, events: list[Json]) -> _Game:
    names = {event["seat"]: event["name"] for event in events if event["type"] == "JOINED"}
    end = next((event for event in events if event["type"] == "FINISHED"), {})
    began = events[0]["at"] if events else 0
    return _Game(code, frozenset(names.values()), names.get(end.get("winner")), began, end.get("at", 0))


def _check_standings(standings: list[Json], games: list[_Game]) -> Findings:
    won = Counter(game.winner for game in games)
    over_equals = Counter(game.winner for game in games if len({won[name] for name in game.names}) == 1)
    merits = {row["name"]: (won[row["name"]], over_equals[row["name"]]) for row in standings}
    for row in standings:
        name = row["name"]
        due = {"played": len(standings) - 1, "won": won[name], "points": won[name]}
        rank = 1 + sum(other > merits[name] for other in merits.values())
        if any(row[count] > due[count] for count in due):
            yield Harm.RESULT_DOUBLED, f"the standings have {row}, and the rooms {due}"
        elif any(row[count] < due[count] for count in due) or row["rank"] != rank:
            yield Harm.RESULT_LOST, f"the standings have {row}, and the rooms {due} and rank {rank}"
