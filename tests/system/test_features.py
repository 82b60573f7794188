"""No client meets rules that it has not said it can play."""

import pytest

from fleetfire import Player, Server
from tests.wire import problem

ALL = {"Fleetfire-Features": "Seas, wind, tides"}
SMALL = {
    "size": 6,
    "columns": 7,
    "islands": ["C3"],
    "wrap": True,
    "fleet": [{"ship": "TUG", "shape": ["***"]}, {"ship": "BOAT", "shape": ["**"]}],
    "wind": {"every": 1, "gusts": 4},
}


@pytest.mark.parametrize(
    ("named", "added"), [("", []), ("wind", ["storm"]), ("Seas, wind, tides", ["storm", "atoll"])]
)
async def test_list_holds_what_the_client_can_play(serve, named, added):
    answer = await (await serve()).http.get("/api/v2/games", headers={"Fleetfire-Features": named})
    assert [game["game"] for game in answer.json()["games"]] == [
        "classic",
        "streak",
        "xl",
        "arsenal",
        *added,
        "line",
    ]


async def test_every_way_to_a_seat_tells_an_older_client_to_update(serve):
    http = (await serve()).http
    room = (await http.post("/api/v2/rooms", json={"game": "storm"}, headers=ALL)).json()["roomCode"]
    cup = await http.post("/api/v2/tournaments", json={"title": "Cup", "game": "atoll"}, headers=ALL)
    assert (await http.get(f"/api/v2/rooms/{room}")).json()["requires"] == ["wind"]
    for path, body in [
        ("rooms", {"game": "atoll"}),
        ("rooms", {"rules": {"wrap": True}}),
        (f"rooms/{room}/seats", {}),
        ("matches", {"game": "storm"}),
        ("tournaments", {"title": "Cup", "game": "storm"}),
        (f"tournaments/{cup.json()['code']}/entrants", {"name": "Gull"}),
    ]:
        refused = await http.post(f"/api/v2/{path}", json=body)
        assert problem(refused) == (400, "bad-request"), path
        assert "Update Fleetfire" in refused.json()["detail"]
        assert (await http.post(f"/api/v2/{path}", json=body, headers=ALL)).status_code == 201


async def test_verified_rounds_with_every_feature_are_played_against_the_ai(serve):
    async with Server((await serve(ai_move_delay_ms=0)).urls[0]) as server:
        ticket = await server.create(rules=SMALL, ai="expert", verified=True)
        async with server.connect(ticket) as seat:
            table = await Player(seat, "hard", rounds=2).play()
        events = await server.replay(ticket)
    assert [result.reason for result in table.results] == ["sunk", "sunk"]
    assert table.opened.requires == ["seas", "wind"]
    before_gusts = [events[event.n - 2] for event in events if event.type == "GUST"]
    assert {(event.type, event.next) for event in before_gusts} == {("REPORTED", None)}
