"""Each file in saved/ is the local storage of one release. None is ever edited or removed."""

import json
import re
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from devtools import wait_until
from tests.browser.player import OWN
from tests.browser.rival import story

CAPTURES = sorted((Path(__file__).parent / "saved").iterdir())


def store(player, values):
    texts = {key: json.dumps(value) for key, value in values.items()}
    player.page.add_init_script(f"if (!localStorage.length) Object.assign(localStorage, {json.dumps(texts)})")


def shown_fleet(player):
    return sorted(map(sorted, player.ships().values()))


def kept_fleet(record):
    return sorted(sorted(ship["cells"]) for ship in record["secret"]["fleet"])


@pytest.mark.parametrize("capture", CAPTURES, ids=lambda path: path.stem)
def test_all_that_a_release_stored_opens(player, capture):
    page, values = player.page, json.loads(capture.read_text(encoding="utf-8"))
    # The captured seat's room is long gone, so it is given a new one.
    ticket = player.open_room()
    code = ticket["roomCode"]
    seat = values.pop(next(key for key in values if key.startswith("fleetfire.seat.")))
    seat |= {"roomCode": code, "token": ticket["token"], "savedAt": int(time.time() * 1000)}
    tournaments = [value for key, value in values.items() if key.startswith("fleetfire.tournament.")]
    for tournament in tournaments:
        tournament["until"] = seat["savedAt"] + 3_600_000
    store(player, values | {f"fleetfire.seat.{code}.host": seat})
    for name in ("config", "games"):
        page.context.route(f"**/api/v2/{name}", lambda route: route.fulfill(json={}))

    player.visit()
    expect(page.get_by_label("Your name")).to_have_value(values["fleetfire.name"])
    expect(page.get_by_role("radio")).to_have_count(len(values["fleetfire.games"]["answer"]["games"]))
    expect(player.games).to_have_count(3)
    for tournament in tournaments:
        page.get_by_role("link", name="Tournaments").click()
        player.sees(tournament["title"])
        page.go_back()

    player.visit(f"/room/{code}/host")
    public_url = values["fleetfire.config"]["answer"]["publicUrl"]
    expect(page.get_by_label("Join link")).to_have_value(f"{public_url}/join/{code}")
    assert shown_fleet(player) == kept_fleet(seat)

    player.visit("/single/hard")
    game = values["fleetfire.local.single.hard"]
    assert player.outcome("A1") == "miss"
    assert sum(label.startswith("miss") for label in player.board(OWN).values()) == 1
    assert shown_fleet(player) == kept_fleet(game)
    assert player.fire(game["rivalSecret"]["fleet"][0]["cells"][0]) == "hit"

    player.visit("/together/3")
    player.sees("Orange drew A1 to C3.")
    player.press("This game")
    expect(page.get_by_label("Sound")).to_be_checked()


# Release 0.1 kept no requests.
@pytest.mark.parametrize("capture", CAPTURES[1:], ids=lambda path: path.stem)
def test_requests_that_a_release_left_unanswered_are_repeated_with_their_keys(player, capture):
    page, values = player.page, json.loads(capture.read_text(encoding="utf-8"))
    # The room and the tournament are long gone, and the time for each request is up.
    room = player.open_room()["roomCode"]
    cup = page.request.post(f"{player.url}/api/v2/tournaments").json()["code"]
    unanswered = {}
    for name in (name for name in values if name.startswith("fleetfire.request.")):
        route = re.sub("[A-Z0-9]{6}", room if ".seats." in name else cup, name)
        unanswered[route] = values[name] | {"until": int(time.time() * 1000) + 3_600_000}
    others = [f"fleetfire.{name}" for name in ("client", "name", "choices")]
    store(player, {name: values[name] for name in others} | unanswered)

    @contextmanager
    def repeats(route, path):
        with page.expect_response(f"**/api/v2/{path}") as answer:
            yield answer
        key = unanswered.pop(f"fleetfire.request.{route}")["key"]
        assert (answer.value.request.headers["idempotency-key"], answer.value.ok) == (key, True)

    player.visit()
    with repeats("rooms", "rooms"):
        player.press("Host a game")
    player.visit(f"/join/{room}")
    with repeats(f"seats.{room}", f"rooms/{room}/seats"):
        player.press("Join game")

    player.visit()
    page.get_by_role("link", name="Tournaments").click()
    page.get_by_label("Title").fill(json.loads(unanswered["fleetfire.request.tournaments"]["wish"])["title"])
    with repeats("tournaments", "tournaments"):
        player.press("Get the link")
    player.visit(f"/t/{cup}")
    with repeats(f"tournaments/{cup}/entrants", f"tournaments/{cup}/entrants"):
        player.press("Enter")

    with repeats("matches.classic", "matches") as match:
        player.visit("/quick/classic")
    assert match.value.request.post_data_json["client"] == values["fleetfire.client"]
    ticket = match.value.json()
    page.wait_for_url("**/room/{roomCode}/{seat}".format(**ticket))
    page.get_by_role("link", name="Cancel").click()
    wait_until(lambda: "LEFT" in story(player, ticket))
    assert unanswered == {}


def test_damaged_values_are_passed_over(player):
    store(
        player,
        {
            "fleetfire.local.single.easy": {"version": 1, "events": [None, 7]},
            "fleetfire.games": {"version": 1, "answer": {"games": [None]}},
            "fleetfire.config": {"version": 1, "answer": 7},
            "fleetfire.seat.ABC234.host": {"version": 1},
            "fleetfire.name": ["Heron"],
        },
    )
    player.visit()
    expect(player.page.get_by_role("radio")).to_have_count(7)
    expect(player.games).to_have_count(0)
    player.visit("/single/easy")
    player.waits_for("Place your fleet")
