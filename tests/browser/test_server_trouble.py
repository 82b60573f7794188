"""NATS is away, and then goes back to an older copy."""

from playwright.sync_api import expect

from devtools import RAISED_LIMITS, Cluster
from tests.browser.axe import assert_accessible
from tests.browser.player import ENEMY
from tests.resilience.copies import restore, take_copy

LOST = "the last moves were lost"


def test_pages_tell_of_an_outage_and_go_back_to_the_fleets_of_an_earlier_round(new_player, tmp_path):
    with Cluster(settings=RAISED_LIMITS, directory=tmp_path) as cluster:
        host, guest, spectator, late = (new_player(url=cluster.url, phone=n == 0) for n in range(4))
        ticket = host.open_room(name="Heron", turnSeconds=600, watchable=True)
        host.sit_at(ticket)
        guest.join(ticket["roomCode"], "Gull")
        spectator.visit(f"/watch/{ticket['roomCode']}")
        host.press("Ready")
        guest.press("Ready")
        host.fire("A1")
        guest.waits_for("Your turn")
        fleets = host.ships(), guest.ships()
        take_copy(cluster)

        guest.fire("J1")
        host.fire("A2")
        host.resign()
        host.press("Rematch")
        guest.press("Rematch")
        host.press("Ready")
        guest.press("Ready")
        guest.waits_for("Your turn")
        late.host()
        # The guest's page is closed throughout.
        seat = guest.page.url
        guest.page.goto("about:blank")

        cluster.nats.kill()
        host.waits_for("Waiting for the server…")
        host.sees("Your game is kept, and you cannot run out of time")
        expect(host.page.get_by_role("timer")).to_have_count(0)
        restore(cluster)

        guest.page.goto(seat)
        for page in (host, guest, spectator):
            page.sees(LOST)
        late.sees("The server no longer has this room.")
        assert_accessible(host.page)
        for player in (host, guest):
            player.press("OK")
        expect(host.page.get_by_text(LOST)).to_have_count(0)
        expect(host.page.get_by_role("timer")).to_be_visible()
        assert (host.ships(), guest.ships()) == fleets
        assert host.board(ENEMY)["A2"] == host.board(ENEMY)["J10"]
        guest.fire("J2")
        host.fire("A2")
        for player in (host, guest, spectator, late):
            player.page.close()
    late.forgive("404")
