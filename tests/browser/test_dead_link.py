"""The socket stays open and carries nothing."""

from playwright.sync_api import expect

from devtools import RAISED_LIMITS, Fleetfire, Nginx, wait_until
from tests.browser.axe import assert_accessible
from tests.browser.cable import Cable
from tests.browser.rival import face_rival, story


def kill(cable):
    cable.cut("up", "down")
    cable.is_dead = True


def test_shot_and_chat_show_as_pending_and_arrive_once_after_a_reload(player, new_rival):
    cable = Cable(player.page)
    rival = face_rival(player, new_rival, pace="relaxed")
    kill(cable)
    player.shoot("A1")
    player.say("Still there?")
    player.sees("Still sending your shot and your message…")
    expect(player.page.get_by_role("log")).to_have_text("Still there? Sending…")
    assert_accessible(player.page)
    player.page.reload()
    player.waits_for("Connecting…")
    player.sees("Still sending your shot and your message…")

    player.page.get_by_role("link", name="Back to the menu").click()
    expect(player.games).to_contain_text("Open to finish sending")
    cable.is_dead = False
    player.games.click()
    expect(player.page.get_by_role("log")).to_have_text("You: Still there?")
    assert rival.hears("FIRED")["cells"] == ["A1"]
    assert rival.hears("CHATTED")["text"] == "Still there?"

    cable.cut("down")
    player.say("Good.")
    wait_until(lambda: story(player, rival.ticket).count("CHATTED") == 2)
    player.page.reload()
    expect(player.page.get_by_role("log")).to_have_text("You: Still there?You: Good.")


def test_leaving_waits_for_nothing_and_reaches_the_room_from_a_later_page(player):
    cable = Cable(player.page)
    ticket = player.open_room()
    player.sit_at(ticket)
    player.waits_for("Place your fleet")
    kill(cable)
    player.press("Leave")
    player.page.get_by_role("dialog").get_by_role("button", name="Leave").click()
    player.waits_for("Fleetfire")
    expect(player.games).to_have_count(0)
    assert "LEFT" not in story(player, ticket)

    cable.is_dead = False
    player.page.reload()
    wait_until(lambda: "LEFT" in story(player, ticket))
    player.page.wait_for_function("() => !JSON.stringify(localStorage).includes('LEAVE')")


def test_waiting_player_gets_past_a_frozen_gateway_behind_a_balancer(new_player, new_rival, cluster):
    # No handshake times out here, so only brief tries get past it.
    settings = RAISED_LIMITS | {"HANDSHAKE_TIMEOUT_SECONDS": 600}
    with Fleetfire("gateway", nats=cluster.nats_urls, settings=settings) as doomed, Nginx([doomed]) as proxy:
        player = new_player(url=proxy.url)
        rival = face_rival(player, new_rival)
        player.shoot("A1")
        rival.answer("HIT")
        proxy.gateways = [doomed, doomed, doomed, cluster.url]
        proxy.restart()
        back = rival.hears("BACK")
        # The rival can hear of it before the page does. Playwright gathers frames only during a call.
        wait_until(lambda: player.page.title() and back in player.received)
        doomed.freeze()
        rival.fire("E5")
        rival.hears("REPORTED", seat="host")
        player.waits_for("Your turn")
        player.page.close()
    player.forgive("WebSocket")
