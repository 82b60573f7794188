from playwright.sync_api import expect

from tests.browser.player import ENEMY, LAN_HOST, OWN, PHONE

UPRIGHT, SIDEWAYS = PHONE["viewport"], {"width": 640, "height": 360}


def assert_all_in_view(player, board):
    for size in (UPRIGHT, SIDEWAYS):
        player.page.set_viewport_size(size)
        expect(player.page.get_by_role("grid", name=board)).to_be_in_viewport(ratio=0.99)
        page = player.page.evaluate("[document.body.scrollWidth, document.documentElement.scrollHeight]")
        assert page == [size["width"], size["height"]]


def test_phone_places_and_fires_without_scrolling_whichever_way_it_is_held(new_player, new_rival, cluster):
    host = new_player(phone=True, url=cluster.url.replace("127.0.0.1", LAN_HOST))
    code = host.host()[-6:]
    assert_all_in_view(host, OWN)

    rival = new_rival(f"rooms/{code}/seats")
    rival.ready()
    host.press("Ready")
    host.shoot("J10")
    rival.answer("MISS")
    assert host.outcome("J10") == "miss"
    assert_all_in_view(host, ENEMY)
