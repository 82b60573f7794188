import json
import re

from playwright.sync_api import expect

from devtools import RAISED_LIMITS, Fleetfire
from tests.browser.axe import assert_accessible
from tests.browser.player import ENEMY, LAN_HOST, OWN

BLOCK_STORAGE = "Object.defineProperty(window, 'localStorage', { get() { throw new Error('Blocked'); } })"


def saved(player, key):
    return json.loads(player.page.evaluate("key => localStorage.getItem(key)", f"fleetfire.{key}"))


def struck(player):
    return {cell for cell, label in player.board(OWN).items() if re.search("miss|hit|sunk", label)}


def test_installed_app_under_a_sub_path_plays_a_whole_game_with_its_server_gone(new_player, cluster):
    gateway = Fleetfire("gateway", nats=cluster.nats_urls, settings=RAISED_LIMITS | {"AI_SEED": 7})
    url = gateway.settings["PUBLIC_URL"] = f"{gateway.url}/games/sea"
    player = new_player(url=url)
    page = player.page
    with gateway:
        player.visit()
        expect(page.get_by_role("radio")).to_have_count(7)
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        page.wait_for_function("() => localStorage.getItem('fleetfire.config')")
        debugger = page.context.new_cdp_session(page)
        found = debugger.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {error["errorId"] for error in found} <= {"in-incognito"}
        assert debugger.send("Page.getAppManifest")["manifest"]["startUrl"] == f"{url}/"
        served = page.request.get(f"{url}/api/v2/games").json()["games"][0]

    player.visit()
    expect(page.get_by_role("radio")).to_have_count(7)
    player.sees("The server is out of reach.")
    page.context.set_offline(True)
    player.sees("You are offline.")
    assert_accessible(page)
    page.get_by_role("link", name="Classic against the computer").click()
    page.get_by_role("link", name="Hard").click()
    player.press("Ready")
    game = saved(player, "local.single.hard")
    assert game["events"][0]["rules"] == served["rules"]
    first, *rest = [cell for ship in game["rivalSecret"]["fleet"] for cell in ship["cells"]]
    assert player.fire(first) == "hit"
    player.waits_for("Your turn")
    boards = player.board(OWN), player.board(ENEMY)
    page.reload()
    player.waits_for("Your turn")
    assert (player.board(OWN), player.board(ENEMY)) == boards

    player.requests.clear()
    for cell in rest:
        player.shoot(cell)
        player.outcome(cell)
    player.waits_for("You win!")
    assert player.requests == []
    assert len(struck(player)) == 16
    page.reload()
    player.waits_for("You win!")

    # The remembered seed gives the same opening shot in the next game.
    opening = {cell for cell, label in boards[0].items() if re.search("miss|hit", label)}
    player.visit("/single")
    page.get_by_role("link", name="Hard").click()
    player.press("Ready")
    player.fire("A1")
    player.waits_for("Your turn")
    assert struck(player) == opening
    player.forgive("net::ERR_")


def test_menu_notices_that_the_server_behind_a_proxy_is_back(player):
    page = player.page
    page.clock.install()
    page.route("**/api/v2/*", lambda route: route.fulfill(status=502, body="Bad Gateway"))
    player.visit()
    player.sees("The server is out of reach.")
    page.unroute("**/api/v2/*")
    page.clock.fast_forward(5000)
    expect(page.get_by_role("radio")).to_have_count(7)
    expect(page.get_by_text("The server is out of reach.")).to_have_count(0)
    player.forgive("status of 502")


def test_menu_does_not_ask_in_a_loop_when_only_some_routes_fail(player):
    page, failing, working, failures = player.page, [], [], 0
    page.clock.install()
    page.route("**/api/v2/config", lambda route: failing.append(route))
    page.route("**/api/v2/maintenance", lambda route: working.append(route))
    player.visit()
    expect(page.get_by_role("radio")).to_have_count(7)
    # So that neither the probe nor an interval asks.
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    notice = page.get_by_text("The server is out of reach.")
    while failing and working and failures < 8:
        failing.pop().fulfill(status=502, body="Bad Gateway")
        failures += 1
        expect(notice).to_be_visible()
        page.clock.run_for(150)
        working.pop().continue_()
        expect(notice).to_have_count(0)
        page.clock.run_for(150)
        # Answered after the requests that the page has just made have reached their routes.
        page.evaluate("fetch('api/v2/games').then(() => {})")
    assert 1 < failures < 8
    player.forgive("status of 502")


def test_single_player_needs_neither_service_workers_nor_storage(new_player, cluster):
    player = new_player(phone=True, url=cluster.url.replace("127.0.0.1", LAN_HOST))
    player.page.add_init_script(BLOCK_STORAGE)
    player.visit("/single")
    assert player.page.evaluate("'serviceWorker' in navigator") is False
    expect(player.page.get_by_role("button", name="Easy")).to_be_visible()
    assert_accessible(player.page)
    player.page.get_by_role("link", name="Easy").tap()
    player.press("Ready")
    outcome = player.fire("A1")
    player.page.reload()
    assert player.outcome("A1") == outcome
