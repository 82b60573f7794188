from playwright.sync_api import expect

from tests.browser.player import ENEMY, OWN

IN_ROWS = {
    "Carrier": ["A1", "A2", "A3", "A4", "A5"],
    "Battleship": ["B1", "B2", "B3", "B4"],
    "Cruiser": ["C1", "C2", "C3"],
    "Submarine": ["D1", "D2", "D3"],
    "Patrol boat": ["E1", "E2"],
}


def on_empty_board(player):
    player.face_computer()
    player.press("Clear")
    return player


def drag_by_finger(player, start, end):
    session = player.page.context.new_cdp_session(player.page)
    halfway = {axis: (start[axis] + end[axis]) / 2 for axis in "xy"}
    for kind, points in [("Start", [start]), ("Move", [halfway]), ("Move", [end]), ("End", [])]:
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})


def test_clicks_place_the_next_ship_and_turn_a_placed_one(player):
    on_empty_board(player)
    expect(player.button("Ready")).to_be_disabled()
    player.cell(OWN, "A1").click()
    player.cell(OWN, "A3").click()
    player.sees("Carrier is in the way.")
    for cell in ("B1", "C1", "D1", "E1"):
        player.cell(OWN, cell).click()
    assert player.ships() == IN_ROWS

    player.cell(OWN, "E1").click()
    assert player.ships()["Patrol boat"] == ["E1", "F1"]
    player.press("Shuffle")
    assert len(player.ship_cells()) == 17
    assert player.ships() != IN_ROWS | {"Patrol boat": ["E1", "F1"]}


def test_mouse_drags_from_a_card_and_across_the_board(player):
    on_empty_board(player)
    player.button("Cruiser").drag_to(player.cell(OWN, "C3"))
    player.button("Patrol boat").drag_to(player.cell(OWN, "A10"))
    assert player.ships() == {"Cruiser": ["C3", "C4", "C5"], "Patrol boat": ["A9", "A10"]}

    player.cell(OWN, "C4").drag_to(player.cell(OWN, "H8"))
    assert player.ships()["Cruiser"] == ["H7", "H8", "H9"]
    player.cell(OWN, "H7").drag_to(player.cell(OWN, "A8"))
    player.sees("Patrol boat is in the way.")
    player.cell(OWN, "H7").drag_to(player.headline)
    assert player.ships()["Cruiser"] == ["H7", "H8", "H9"]


def test_finger_drags_taps_and_fires_only_with_the_button(new_player):
    player = on_empty_board(new_player(phone=True))
    card = player.button("Submarine").bounding_box()
    drag_by_finger(player, {"x": card["x"] + 20, "y": card["y"] + 20}, player.centre(OWN, "F2"))
    player.sees("Submarine at F2 to F4.")
    drag_by_finger(player, player.centre(OWN, "F3"), player.centre(OWN, "B8"))
    player.sees("Submarine at B7 to B9.")
    player.press("Turn")
    player.cell(OWN, "A1").tap()
    player.sees("Carrier at A1 to E1.")
    player.cell(OWN, "B8").tap()
    player.sees("Submarine is in the way.")

    player.press("Shuffle")
    player.press("Ready")
    player.waits_for("Your turn")
    player.cell(ENEMY, "C3").tap()
    player.cell(ENEMY, "C3").tap()
    player.cell(ENEMY, "C4").tap()
    player.press("Fire at C4")
    player.outcome("C4")
    assert player.fired() == [["C4"]]
    assert player.page.evaluate("document.documentElement.scrollWidth") == 360


def test_keys_alone_place_a_fleet_and_fire(player):
    player.face_computer()
    expect(player.cell(OWN, "A1")).to_be_focused()
    player.tab_to(player.button("Clear"))
    player.keys("Enter")
    player.tab_to(player.cell(OWN, "A1"), "Shift+Tab")
    player.keys(*["Enter", "ArrowDown"] * 4, "r", "Space")
    assert player.ships() == IN_ROWS | {"Patrol boat": ["E1", "F1"]}
    player.keys("Enter", "End", "r", "Enter")
    assert player.ships()["Patrol boat"] == ["E9", "E10"]

    player.tab_to(player.button("Ready"))
    player.keys("Enter")
    player.waits_for("Your turn")
    player.keys("ArrowDown", "ArrowRight", "Enter")
    player.outcome("B2")
    player.waits_for("Your turn")
    expect(player.cell(ENEMY, "B2")).to_be_focused()
    player.keys("Space")
    player.sees("You have already fired at B2.")


def test_screens_follow_the_rules_of_the_room(player):
    fleet = [{"ship": "ANGLE", "shape": ["*.", "**"]}, {"ship": "DINGHY", "shape": ["*"]}]
    rules = {"size": 6, "fleet": fleet, "touching": False, "salvo": 2}
    player.sit_at(player.open_room(rules=rules, ai="easy"))
    player.press("Clear")
    player.cell(OWN, "A1").click()
    player.cell(OWN, "C3").click()
    player.sees("ships may not touch")
    player.cell(OWN, "F6").click()
    assert player.ships() == {"Angle": ["A1", "B1", "B2"], "Dinghy": ["F6"]}

    player.press("Ready")
    player.shoot("A1")
    player.shoot("F6")
    player.press("Fire 2 of 2")
    player.outcome("F6")
    assert player.fired() == [["A1", "F6"]]
    player.waits_for("Your turn")
