"""The replay inside a room, the coach and the history."""

import json
import re

import pytest
from playwright.sync_api import expect

from devtools import wait_until
from tests.browser.axe import assert_accessible
from tests.browser.rival import face_rival, trade_shots
from tests.formats.capture import SAVED

FILL_HISTORY = """(entries) => new Promise((done) => {
  indexedDB.open("fleetfire.history").onsuccess = ({ target }) => {
    const writing = target.result.transaction("history", "readwrite");
    for (const [key, value] of Object.entries(entries)) writing.objectStore("history").put(value, key);
    writing.oncomplete = () => done();
  };
})"""


def follow(player, name):
    player.act(player.page.get_by_role("link", name=name))


def past_games(player):
    return player.page.get_by_role("navigation", name="Finished games").get_by_role("link")


def import_text(player, text):
    file = {"name": "history.json", "mimeType": "text/plain", "buffer": text.encode()}
    player.page.get_by_label("Import", exact=True).set_input_files(file)


def test_replay_keeps_the_seat_and_gives_way_to_the_rematch(player, new_rival):
    rival = face_rival(player, new_rival)
    trade_shots(player, rival, ["HIT", "SUNK"], targets=["E5"])
    follow(player, "Replay")
    player.sees("Move 0 of 3")
    assert player.ship_cells("Heron's fleet") == ["A1", "A2"]
    player.page.reload()
    player.sees("Move 0 of 3")

    rival.command("REMATCH")
    player.sees("Gull wants a rematch.")
    player.press("Rematch")
    player.waits_for("Place your fleet")
    expect(player.page).to_have_url(re.compile("/host$"))

    player.press("Ready")
    rival.ready()
    rival.fire("E5")
    player.waits_for("Your turn")
    player.visit(f"/replay/{rival.code}")
    expect(player.button("Coach")).to_be_visible()
    player.page.get_by_label("Game", exact=True).select_option(label="Game 2")
    player.sees("Move 0 of 1")
    expect(player.button("Coach")).to_have_count(0)


def test_coach_shows_the_odds_and_leads_to_the_costliest_shot(new_player, new_rival):
    player = new_player(phone=True)
    rival = face_rival(player, new_rival)
    for cell, answer, back in [("A1", "HIT", "E5"), ("D4", "MISS", "E4")]:
        player.shoot(cell)
        rival.answer(answer)
        rival.fire(back)
    player.shoot("A2")
    rival.answer("SUNK")
    follow(player, "Replay")
    player.press("Coach")
    player.press("Summary")
    player.sees(re.compile(r"Skill: the shots had \d+% of the best odds"))
    assert_accessible(player.page)

    player.act(player.page.get_by_role("button", name="Move 3. D4: 0%"))
    player.sees(re.compile(r"D4: 0%. The coach fires at (A2|B1): 5\d%"))
    odds = player.board("Gull's fleet")
    assert [cell for cell, label in odds.items() if re.search(r"\b(4|5)\d%", label)] == ["A2", "B1"]
    assert sum("the coach's choice" in label for label in odds.values()) == 1
    expect(player.page.locator(".heat-map path")).to_have_count(2)
    assert_accessible(player.page)


def test_history_and_coach_work_offline_though_never_opened_before(player):
    player.visit("/together/3")
    player.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    assert not any("review" in request for request in player.requests)
    player.page.reload()
    player.page.context.set_offline(True)
    for dot in ["A1", "A3", "A3", "C3", "A1", "B1", "B1", "B2", "C3", "C1"]:
        player.page.get_by_role("gridcell", name=dot).click()
    follow(player, "Replay")
    player.press("Coach")
    player.press("Summary")
    player.press("Move 5. C3 to C1")
    player.sees("C3 to C1 throws the win away. B2 to C1 wins.")

    player.visit("/history")
    expect(past_games(player)).to_have_text([re.compile("Two at this screen.*Played")])
    player.forgive("net::ERR_")


def test_game_that_ended_without_its_player_is_in_the_history_once_the_menu_has_seen_it(player, new_rival):
    rival = face_rival(player, new_rival, pace="relaxed")
    trade_shots(player, rival, ["HIT"], targets=["E5"])
    player.page.goto("about:blank")
    rival.command("RESIGN")
    with player.page.expect_request_finished(lambda request: request.url.endswith("/replay")):
        player.visit()
    expect(player.games).to_contain_text("You won")
    wait_until(lambda: player.page.evaluate("indexedDB.databases()"))
    follow(player, "History")
    expect(past_games(player)).to_have_text([re.compile("Gull Classic.* Won 1 of 1 hit")])


def test_history_is_kept_exported_cleared_and_imported_within_its_bound(player, new_rival):
    rival = face_rival(player, new_rival, name="<b>Gull")
    trade_shots(player, rival, ["HIT", "SUNK"], targets=["E5"])
    player.waits_for("You win!")
    player.page.reload()
    player.press("Back to the menu")
    follow(player, "History")
    expect(past_games(player)).to_have_text([re.compile("<b>Gull Classic.* Won 2 of 2 hit")])
    expect(player.page.get_by_role("row", name="<b>Gull 1 0")).to_be_visible()
    player.sees("100% in one game")
    assert_accessible(player.page)

    with player.page.expect_download() as download:
        player.press("Export")
    exported = download.value.path().read_text(encoding="utf-8")
    player.press("Clear")
    player.act(player.page.get_by_role("dialog").get_by_role("button", name="Clear"))
    expect(past_games(player)).to_have_count(0)
    import_text(player, exported[:-9])
    player.sees("This file is cut short")
    import_text(player, exported)
    player.sees("Imported 1 game.")
    import_text(player, exported)
    player.sees("You already had 1.")

    past_games(player).click()
    player.sees("Move 0 of 3")
    assert player.ship_cells("Heron's fleet") == ["A1", "A2"]
    follow(player, "Close")

    history = json.loads(exported)
    [game] = history["games"]
    older = [re.sub(r'"at":\d+', f'"at":{at}', game["replay"]) for at in range(1, 1001)]
    import_text(player, json.dumps({**history, "games": [{**game, "replay": text} for text in older]}))
    player.sees("The oldest 1 game did not fit.")
    expect(player.page.get_by_role("row", name="<b>Gull 1000 0")).to_be_visible()
    expect(past_games(player).first).not_to_contain_text("1970")


@pytest.mark.parametrize("file", sorted(SAVED.glob("*/history.json")), ids=lambda path: path.parent.name)
def test_history_that_a_release_kept_or_exported_opens(player, file):
    player.visit()
    follow(player, "History")
    import_text(player, file.read_text(encoding="utf-8"))
    expect(past_games(player)).to_have_text([re.compile("Gull Classic.* Won 2 of 2 hit")])
    player.press("Clear")
    player.act(player.page.get_by_role("dialog").get_by_role("button", name="Clear"))
    expect(past_games(player)).to_have_count(0)

    player.page.evaluate(FILL_HISTORY, json.loads(file.with_name("history-database.json").read_text()))
    player.page.reload()
    expect(past_games(player)).to_have_text([re.compile("Gull Classic.* Won 2 of 2 hit")])
    past_games(player).click()
    player.sees("Move 0 of 3")
    assert player.ship_cells("Heron's fleet") == ["A1", "A2"]
