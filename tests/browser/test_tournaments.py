"""Three people, a bot and one who never turns up finish each format."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from devtools import RAISED_LIMITS, Fleetfire
from devtools.waiting import wait_until
from tests.browser.axe import assert_accessible
from tests.browser.player import ENEMY

TINY = {"size": 5, "fleet": [{"ship": "BOAT", "shape": ["**"]}]}
CHOICES = {"version": 1, "game": "classic", "room": {}, "rules": {"classic": TINY}}
# Its boat lies where the people will fire, and its own two shots lie too far apart to sink one.
BOT = """
NAME = "Plodder"
def place(rules):
    return [["E4", "E5"]]
def move(view):
    return view.unused[2 * len(view.shots)]
"""
# The earlier beats the later. Of a person who is to lose, the test resigns.
STRENGTH = ["Ann", "Ben", "Cat", "Plodder", "Dan"]
# Between them, these have every part of the pages.
CHECKED_FOR_ACCESS = ("round_robin-organiser", "round_robin-wall-playing", "knockout-finished")


@pytest.fixture(scope="module")
def server():
    settings = RAISED_LIMITS | {"ROOM_IDLE_TIMEOUT_SECONDS": 12, "RECOVERY_GRACE_SECONDS": 0, "MEMORY": True}
    with Fleetfire("serve", settings=settings) as server:
        yield server


def look(player, name):
    if name in CHECKED_FOR_ACCESS:
        assert_accessible(player.page)
    if folder := os.environ.get("SCREENSHOTS"):
        player.page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)


def take_a_step(name, player, on_battle):
    """Whatever this person's page is asking for just now."""
    page = player.page
    if "/room/" not in page.url:
        return
    back = page.get_by_role("link", name="Back to the tournament")
    headline = "".join(player.headline.all_inner_texts())
    if back.is_visible():
        player.act(back)
    elif headline == "Place your fleet":
        player.press("Ready")
        expect(player.headline).not_to_have_text(headline)
    elif headline == "Your turn":
        on_battle()
        [rival] = [
            other for other in STRENGTH if other != name and other in page.get_by_role("banner").inner_text()
        ]
        if rival == "Plodder":
            player.fire("E5" if player.board(ENEMY)["E4"] == "hit" else "E4")
        elif STRENGTH.index(rival) < STRENGTH.index(name):
            player.resign()
            expect(back).to_be_visible()
        else:
            player.fire(next(cell for cell, state in player.board(ENEMY).items() if state == "unknown"))


@pytest.mark.parametrize("form", ["round_robin", "knockout"])
def test_five_entrants_finish_with_the_right_standings(new_player, server, tmp_path, form):
    people = {name: new_player(phone=name != "Ann", url=server.url) for name in ("Ann", "Ben", "Cat", "Dan")}
    ann = people["Ann"]
    ann.visit()
    ann.page.evaluate("choices => localStorage['fleetfire.choices'] = JSON.stringify(choices)", CHOICES)
    ann.page.reload()
    ann.page.get_by_role("link", name="Tournaments").click()
    ann.page.get_by_label("Title").fill("Friday <b>cup</b>")
    ann.page.get_by_label("Format").select_option(form)
    ann.press("Get the link")
    link = ann.page.get_by_label("Tournament link").input_value()
    for name, person in people.items():
        person.page.goto(link)
        person.page.get_by_label("Your name").fill(name)
        person.press("Enter")
        person.sees("You are in.")
    look(people["Dan"], f"{form}-entered")
    people.pop("Dan").page.close()

    # Cat goes on from another phone.
    people["Cat"].page.get_by_text("Continue on another device").click()
    own_link = people["Cat"].page.get_by_label("Link to your place").input_value()
    people["Cat"].page.close()
    people["Cat"] = new_player(phone=True, url=server.url)
    people["Cat"].page.goto(own_link)
    people["Cat"].sees("You are in.")

    wall = new_player(url=server.url)
    wall.page.goto(f"{link}/screen")
    (tmp_path / "bot.py").write_text(BOT)
    command = [sys.executable, "-m", "fleetfire_cli", "bot", tmp_path / "bot.py", link]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bot:
        try:
            wall.sees("5 entered so far")
            look(wall, f"{form}-wall-open")
            look(ann, f"{form}-organiser")
            ann.press("Start the tournament")
            looks = [f"{form}-wall-playing"]

            def watch_once():
                if looks:
                    expect(wall.page.locator(".small-game .board-sea").first).to_be_visible()
                    look(wall, looks.pop())

            def is_over():
                for name, person in people.items():
                    take_a_step(name, person, watch_once)
                return all(
                    person.page.get_by_text("You finished in").is_visible() for person in people.values()
                )

            wait_until(is_over, timeout=150)
            said, _ = bot.communicate(timeout=20)
        finally:
            bot.kill()

    wall.sees("Ann wins")
    look(wall, f"{form}-wall-finished")
    look(people["Ben"], f"{form}-finished")
    with ann.page.expect_download() as download:
        ann.page.get_by_role("link", name="Download CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text().splitlines()))
    ranks = {row["name"]: int(row["rank"]) for row in rows}
    shown = people["Ben"].page.get_by_role("table", name="Standings").get_by_role("rowheader")
    expect(shown).to_have_text(
        [re.compile(row["name"] + " bot" * (row["name"] == "Plodder")) for row in rows]
    )
    assert (bot.returncode, f"Rank {ranks['Plodder']} of 5" in said) == (0, True)
    if form == "round_robin":
        assert [(row["name"], row["played"], int(row["points"])) for row in rows] == [
            (name, "4", 4 - place) for place, name in enumerate(STRENGTH)
        ]
    else:
        info = ann.page.request.get(link.replace("/t/", "/api/v2/tournaments/")).json()
        strength = {row["id"]: STRENGTH.index(row["name"]) for row in info["standings"]}
        met = [match for match in info["matches"] if match["decision"] != "bye"]
        assert [m["winner"] for m in met] == [min(m["host"], m["guest"], key=strength.get) for m in met]
        assert sorted(ranks.values()) == [1, 2, 3, 3, 5]

    ann.page.get_by_role("link", name="Replay").first.click()
    expect(ann.page.get_by_role("slider")).to_be_visible()


def test_no_show_clock_ignores_the_devices_and_one_who_goes_to_the_menu_is_given_no_game(new_player, server):
    player = new_player(url=server.url)
    page, api = player.page, f"{server.url}/api/v2/tournaments"
    cup = page.request.post(api).json()
    api += f"/{cup['code']}"
    page.request.post(f"{api}/entrants", data={"name": "Ben"})
    page.add_init_script("{ const now = Date.now; Date.now = () => now() + 3600_000; }")
    player.visit(f"/t/{cup['code']}")
    page.get_by_label("Your name").fill("Ann")
    player.press("Enter")
    player.sees("You are in.")
    page.request.post(f"{api}/start", headers={"Authorization": f"Bearer {cup['token']}"})

    def own_status():
        return next(
            row["status"] for row in page.request.get(api).json()["standings"] if row["name"] == "Ann"
        )

    player.sees(re.compile(r"have\s+0:(0\d|1[0-2])\s+to turn up"))
    wait_until(lambda: own_status() == "ready")
    page.get_by_role("banner").get_by_role("link").first.click()
    wait_until(lambda: own_status() == "wanted")


def test_wall_shortens_a_long_name_and_not_what_follows_it(new_player):
    wall = new_player()
    page, api = wall.page, f"{wall.url}/api/v2/tournaments"
    cup = page.request.post(api).json()
    api += f"/{cup['code']}"
    names = ["Wilhelmina Montgomery-Wimbledon", "Ben"]
    entrants = [page.request.post(f"{api}/entrants", data={"name": n, "bot": True}).json() for n in names]
    page.request.post(f"{api}/start", headers={"Authorization": f"Bearer {cup['token']}"})
    for entrant in entrants:
        page.request.put(f"{api}/ready", headers={"Authorization": f"Bearer {entrant['token']}"})

    wall.visit(f"/t/{cup['code']}/screen")
    cell = page.get_by_role("rowheader").filter(has_text=names[0])
    expect(cell).to_contain_text("playing")
    look(wall, "wall-long-name")
    for word in ("bot", "playing"):
        expect(cell.get_by_text(word)).to_be_in_viewport(ratio=0.99)
    assert cell.locator("bdi").evaluate("name => name.scrollWidth > name.clientWidth")
