import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.player import LAN_HOST
from tests.browser.rival import TINY, face_rival, trade_shots

SAVED = Path(__file__).parents[1] / "formats/saved/0.1/replay.jsonl"


def struck(viewer):
    return viewer.page.get_by_role("gridcell", name=re.compile(r"\b(miss|hit|sunk)\b"))


def open_file(player, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    player.page.get_by_label("Choose a replay file").set_input_files(file)


def test_spectator_on_plain_http_sees_a_verified_result_but_no_fleet_or_chat(new_player, new_rival, cluster):
    url = cluster.url.replace("127.0.0.1", LAN_HOST)
    host, spectator = new_player(url=url), new_player(phone=True, url=url)
    rival = face_rival(host, new_rival, watchable=True, verified=True)
    host.press("This game")
    link = host.page.get_by_label("Watch link").input_value()
    assert_accessible(host.page)
    host.keys("Escape")
    expect(host.button("This game")).to_be_focused()

    spectator.visit(f"/join/{rival.code}")
    spectator.press("Watch the game")
    spectator.waits_for("Heron is aiming")
    assert spectator.page.url == link
    assert spectator.page.evaluate("crypto.subtle") is None
    expect(spectator.page.get_by_role("gridcell", name="Boat")).to_have_count(0)
    assert_accessible(spectator.page)

    rival.command("CHAT", text="Between us")
    trade_shots(host, rival, ["HIT", "SUNK"], targets=["E5"])
    spectator.waits_for("Heron wins")
    spectator.sees("Verified result. This browser checked Heron's fleet")
    host.sees("Verified result. This browser checked your fleet")
    expect(struck(spectator)).to_have_count(3)
    assert "Between us" not in json.dumps(spectator.received)
    assert {frame["type"] for frame in spectator.sent} <= {"HELLO", "PING"}

    rival.command("LEAVE")
    spectator.page.reload()
    spectator.sees("Gull has left the room.")


def test_private_room_can_be_neither_watched_nor_replayed(player):
    code = player.open_room(rules=TINY)["roomCode"]
    player.visit(f"/watch/{code}")
    player.sees("This game is private.")
    assert_accessible(player.page)
    player.visit(f"/replay/{code}")
    player.sees("Its players can download the replay")
    player.forgive("status of 401")


def test_replay_is_stepped_through_downloaded_and_opened_again(player, new_rival):
    rival = face_rival(player, new_rival)
    trade_shots(player, rival, ["HIT", "SUNK"], targets=["E5"])
    player.page.get_by_role("link", name="Replay").click()
    player.sees("Move 0 of 3")
    sea = player.page.get_by_role("grid").first
    place = sea.bounding_box()
    for act, shots in [
        (lambda: player.press("Next move"), 1),
        (lambda: player.keys("ArrowRight"), 2),
        (lambda: player.keys("Home"), 0),
        (lambda: player.page.get_by_role("slider").fill("2"), 2),
        (lambda: player.press("Previous move"), 1),
        (lambda: player.press("Play"), 3),
    ]:
        act()
        expect(struck(player)).to_have_count(shots)
    player.waits_for("Heron wins")
    assert sea.bounding_box() == place

    player.visit(f"/replay/{rival.code}")
    with player.page.expect_download() as download:
        player.press("Download")
    assert download.value.suggested_filename == f"fleetfire-classic-{rival.code}.jsonl"
    player.visit("/replay")
    open_file(player, "game.jsonl", download.value.path().read_bytes())
    player.sees("Move 0 of 3")
    player.page.reload()
    player.press("Last move")
    player.sees("Heron sank the whole fleet.")


def test_replay_saved_in_format_1_opens_and_a_cut_one_names_its_line(player):
    text = SAVED.read_text(encoding="utf-8")
    moves = [game.count('"REPORTED"') for game in text.split('"STARTED"')[1:]]
    player.visit("/replay")
    open_file(player, "cut.jsonl", text[:-20].encode())
    player.sees(f"cut.jsonl: Line {len(text.splitlines())} is cut short")
    assert_accessible(player.page)

    for content in (SAVED.read_bytes(), text.replace("\n", "\r\n\r\n").encode("utf-16")):
        open_file(player, "kept.txt", content)
        player.sees(f"Move 0 of {moves[0]}")
        expect(player.page.get_by_role("gridcell", name="Boat")).to_have_count(4)
        player.press("Last move")
        player.sees(f"Move {moves[1]} of {moves[1]}")
        expect(player.page.get_by_label("Game").locator(":checked")).to_have_text("Game 2")
        player.sees("Verified result. This browser checked both fleets")
        player.press("Close")
    open_file(player, "kept.jsonl", SAVED.read_bytes())
    player.press("Next move")
    assert_accessible(player.page)
