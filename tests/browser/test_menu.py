from playwright.sync_api import expect

from tests.browser.axe import assert_accessible


def choose(player, choices):
    for label, option in choices.items():
        player.page.get_by_label(label, exact=True).select_option(label=option)


def test_every_rule_reaches_the_room_and_unplayable_ones_get_a_sentence(new_player):
    player = new_player(phone=True)
    page = player.page
    player.visit()
    expect(page.get_by_role("radio")).to_have_count(7)
    player.press("How to play")
    expect(page.get_by_role("dialog")).to_contain_text("Hide 5 ships on your 10×10 sea.")
    assert_accessible(page)
    player.press("Done")

    player.press("Rules and clock")
    choose(player, {"Clock": "2 minutes a turn", "Sea": "5×5", "Who starts": "Your opponent"})
    choose(
        player, {"Shots a turn": "3", "Shoot again": "After a sinking", "A sinking is told": "Without name"}
    )
    expect(page.get_by_role("option", name="Not at all")).to_be_disabled()
    page.get_by_label("Ammunition").fill("60")
    page.get_by_label("A bomb costs").fill("7")
    for switch in ("Verified", "Watchable", "Ships may touch"):
        page.get_by_label(switch).click()
    expect(page.get_by_role("alert")).to_contain_text("The fleet does not fit")
    expect(player.button("Done")).to_be_disabled()
    player.keys("Escape")
    player.press("Host a game")
    expect(page.get_by_role("alert")).to_contain_text("The fleet does not fit")
    assert_accessible(page)

    player.press("Change the rules")
    choose(player, {"Sea": "12×12"})
    expect(page.get_by_text("The fleet does not fit")).to_have_count(0)
    player.press("Remove Carrier")
    player.press("Add a ship")
    page.get_by_role("dialog").get_by_label("Name", exact=True).fill("Sjö-häst 2")
    player.press("B2")
    assert_accessible(page)
    player.press("Done")
    player.press("Host a game")
    player.waits_for("Place your fleet")

    opened = next(frame for frame in player.received if frame["type"] == "OPENED")
    assert (opened["turnSeconds"], opened["verified"], opened["watchable"]) == (120, True, True)
    fleet, prices = opened["rules"].pop("fleet"), opened["rules"].pop("prices")
    assert [ship["ship"] for ship in fleet[:-1]] == ["BATTLESHIP", "CRUISER", "SUBMARINE", "PATROL_BOAT"]
    assert fleet[-1] == {"ship": "SJO_HAST_2", "shape": ["***", ".*."]}
    assert prices["bomb"] == 7
    assert opened["rules"] == {
        "size": 12,
        "touching": False,
        "first": "guest",
        "salvo": 3,
        "again": "sunk",
        "announce": "sunk",
        "ammo": 60,
    }


def test_menu_follows_the_servers_list_and_leads_to_every_way_in(player):
    def with_novelties(route):
        games = route.fetch().json()["games"]
        wolf = {**games[0], "game": "sea_wolf", "levels": ["easy", "grand_admiral"]}
        wolf["rules"] = {**wolf["rules"], "size": 8, "salvo": "desperation"}
        unknown_kind = {"game": "go", "rules": {"size": 19, "first": "host", "komi": 6.5}, "levels": []}
        route.fulfill(json={"games": [*games, wolf, unknown_kind]})

    page = player.page
    page.route("**/api/v2/games", with_novelties)
    player.visit()
    page.get_by_role("radio", name="Sea wolf").check()
    expect(page.get_by_role("radio")).to_have_count(8)
    player.sees("one more for each ship you have lost")
    expect(page.get_by_role("button", name="Grand admiral")).to_be_visible()
    expect(page.get_by_role("link", name="Quick match")).to_have_attribute("href", "/quick/sea_wolf")
    expect(page.get_by_role("link", name="Open a replay")).to_have_attribute("href", "/replay")
    assert_accessible(page)

    code = player.open_room(watchable=True)["roomCode"]
    page.get_by_label("Room code or link").fill(code.lower())
    player.press("Watch")
    expect(page).to_have_url(f"{player.url}/watch/{code}")


def test_gateways_settings_set_the_retries_and_the_patience(player):
    page, attempts = player.page, []

    def with_settings(route):
        settings = {"joinRetryCount": 2, "joinRetryDelayMs": 1, "httpTimeoutSeconds": 2}
        route.fulfill(json=route.fetch().json() | settings)

    def no_host_yet(route):
        attempts.append(route.request.url)
        route.fulfill(status=409, json={"type": "no-host-yet", "detail": "The host is on the way."})

    page.route("**/api/v2/config", with_settings)
    page.route("**/api/v2/rooms/*/seats", no_host_yet)
    page.add_init_script(
        "window.waits = []; const { timeout } = AbortSignal;"
        "AbortSignal.timeout = (ms) => (waits.push(ms), timeout.call(AbortSignal, 60_000));"
    )
    player.visit(f"/join/{player.open_room()['roomCode']}")
    page.wait_for_function("() => localStorage.getItem('fleetfire.config')")
    player.press("Join game")
    player.sees("The host is on the way.")
    assert len(attempts) == 3
    assert page.evaluate("waits.at(-1)") == 2000
    player.forgive("status of 409")


def test_wrong_addresses_get_a_sentence_and_a_way_back(player):
    player.visit("/computer/classic/grand_admiral")
    player.waits_for("The game could not start")
    player.forgive("status of 400")
    assert_accessible(player.page)
    player.visit("/nowhere")
    player.waits_for("Uncharted waters")
    player.page.get_by_role("main").get_by_role("link").click()
    expect(player.page.get_by_role("radio")).to_have_count(7)
