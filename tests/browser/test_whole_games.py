import json
import re

from playwright.sync_api import expect

from tests.browser.player import CELLS, ENEMY, start_battle

CELL = re.compile(r"\b[A-J](?:10|[1-9])\b")


def cells_in(traffic):
    return set(CELL.findall(json.dumps(traffic)))


def assert_only_shots_name_cells(player, frames):
    """No cell is on the wire before someone fires at it, so none can have come from a fleet."""
    assert cells_in(player.requests) == set()
    assert cells_in([frame for frame in player.sent if frame["type"] != "FIRE"]) == set()
    fired = set()
    for frame in frames:
        if frame["type"] == "FIRED":
            fired.update(frame["cells"])
        assert cells_in(frame) <= fired, frame
    assert fired


def test_game_against_the_computer_leaks_no_fleet_but_its_own_reveal(player):
    player.visit()
    player.page.get_by_role("button", name="Hard").click()
    player.press("Ready")
    player.waits_for("Your turn")
    outcomes = {}
    for cell in CELLS:
        if not player.has_turn():
            break
        outcomes[cell] = player.fire(cell)

    player.sees(re.compile("sank (your|the) whole fleet"))
    expect(player.page.get_by_role("grid", name=ENEMY).get_by_label(re.compile(", [A-Z]"))).to_have_count(17)
    revealed = player.ship_cells(ENEMY)
    assert all((outcome != "miss") == (cell in revealed) for cell, outcome in outcomes.items())
    types = [frame["type"] for frame in player.received]
    assert types.count("REVEALED") == 1
    assert types.index("REVEALED") > types.index("FINISHED")
    assert player.received[types.index("REVEALED")]["seat"] == "guest"
    assert_only_shots_name_cells(player, [frame for frame in player.received if frame["type"] != "REVEALED"])

    player.press("Rematch")
    player.waits_for("Place your fleet")


def test_mouse_beats_finger_across_two_gateways_then_they_play_again(new_player, cluster):
    host, guest = new_player(), new_player(phone=True, url=cluster.urls[1])
    start_battle(host, guest)
    host_ships, guest_ships = host.ship_cells(), guest.ship_cells()
    water = [cell for cell in CELLS if cell not in host_ships]

    outcomes = [host.fire(guest_ships[0])]
    for miss, hit in zip(water, guest_ships[1:], strict=False):
        assert guest.fire(miss) == "miss"
        outcomes.append(host.fire(hit))
        if len(outcomes) == 8:
            guest.page.reload()

    assert (outcomes.count("hit"), outcomes.count("sunk")) == (12, 5)
    host.waits_for("You win!")
    host.sees("17 of 17 shots hit (100%)")
    guest.waits_for("Heron wins")
    for player in (host, guest):
        assert_only_shots_name_cells(player, player.received)
    assert guest.ships(ENEMY) == {}

    guest.press("Rematch")
    host.sees("Gull wants a rematch.")
    host.press("Rematch")
    for player in (host, guest):
        player.press("Ready")
    guest.waits_for("Your turn")
    assert host.ship_cells() != host_ships
    assert guest.fire(host.ship_cells()[0]) == "hit"
