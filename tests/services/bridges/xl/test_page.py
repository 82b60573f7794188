"""The bridge's page, and playing from it in the web app."""

from playwright.sync_api import expect

from devtools import wait_until
from tests.browser.axe import assert_accessible
from tests.browser.conftest import browser, new_player  # noqa: F401
from tests.browser.player import Player

HOSTILE = "<img src=x onerror=alert(1)>"


def test_person_challenges_from_the_page_and_plays_in_the_web_app(alice, new_peer, new_player):  # noqa: F811
    peer, stranger, pilot = new_peer(fires=False), new_peer(fires=False), new_player(url=alice.url)
    page = pilot.page
    pilot.visit()
    pilot.sees("Pilot: Pilot alice (alice)")
    stranger.challenge(alice, full_name=HOSTILE)
    expect(page.get_by_role("region", name="Challenges received")).to_contain_text(HOSTILE)

    peer.full_name = "Heron"
    page.get_by_label("Host").fill("127.0.0.1")
    page.get_by_label("Port").fill(str(peer.address["port"]))
    page.get_by_label("Rules").select_option("2-shot")
    pilot.press("Challenge")
    pilot.sees("Accepted, with the rules 2-shot.")
    assert_accessible(page)

    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Play: Heron").click()
    seated = Player(opened.value, "", by_touch=False)
    assert seated.has_turn()
    assert "#" not in seated.page.url
    address = seated.page.url
    seated.page.goto("about:blank")
    seated.page.goto(f"{address}#token=forged&secret=null")
    assert seated.has_turn()
    ships = alice.cells(peer.game_id, "*")
    assert sorted(seated.ship_cells()) == ships

    for cell in ("2x0", "FxF"):
        seated.shoot(cell)
    seated.page.get_by_role("button", name="Fire").click()
    assert (seated.outcome("2x0"), seated.outcome("FxF")) == ("hit", "miss")
    assert peer.fire(ships[0]).json()["salvo"] == {ships[0]: "hit"}
    assert "REPORT" in wait_until(lambda: seated.has_turn() and [frame["type"] for frame in seated.sent])

    # With the tab gone, the bridge answers for the pilot again.
    peer.turn = "alice"
    seated.shoot("2x1")
    seated.page.get_by_role("button", name="Fire").click()
    seated.outcome("2x1")
    seated.page.close()
    assert peer.fire(ships[1]).json()["salvo"] == {ships[1]: "hit"}

    peer.turn = "alice"
    peer.close()
    pilot.press("Autopilot: Heron")
    pilot.sees(f"Won. The peer at 127.0.0.1:{peer.address['port']} cannot be reached.")
    pilot.press("Rematch: Heron")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    pilot.forgive("400")
    assert seated.errors == []
