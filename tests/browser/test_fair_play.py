import json

from playwright.sync_api import expect

from tests.browser.axe import assert_accessible
from tests.browser.rival import face_rival, trade_shots


def test_rival_who_denies_hits_loses_and_the_app_finds_the_lie_too(player, new_rival):
    liar = face_rival(player, new_rival, verified=True)
    trade_shots(player, liar, ["MISS", "MISS"])
    player.waits_for("Gull is proving their fleet")
    player.page.reload()
    player.waits_for("Gull is proving their fleet")
    liar.reveal()
    player.waits_for("You win!")
    player.sees("Gull showed a fleet that failed the fair-play check, and so loses.")
    player.sees("This browser checked Gull's fleet: it is illegal, was moved, or does not fit the answers")
    player.sees("Verified result.")
    assert_accessible(player.page)


def test_rival_who_leaves_without_proof_loses(player, new_rival):
    rival = face_rival(player, new_rival, verified=True)
    trade_shots(player, rival, ["MISS", "MISS"])
    rival.command("LEAVE")
    player.waits_for("You win!")
    player.sees("Gull did not show the fleet when asked for proof, and so loses.")


def test_app_contradicts_a_server_that_vouches_for_a_liar(player, new_rival):
    def vouch(page_end):
        def down(text):
            frame = json.loads(text)
            page_end.send(json.dumps(frame | {"honest": True} if "honest" in frame else frame))

        page_end.connect_to_server().on_message(down)

    liar = face_rival(player, new_rival)
    trade_shots(player, liar, ["MISS", "MISS"])
    liar.reveal()
    player.page.route_web_socket("**/ws/**", vouch)
    player.page.reload()
    player.waits_for("Gull wins")
    player.sees("The server accepted Gull's fleet, but it fails this browser's own check.")
    expect(player.page.get_by_text("Verified result")).to_have_count(0)
