"""Each file in saved/ is the local storage of one release. None is ever edited or removed."""

import json
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.player import OWN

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
