"""Firefox and WebKitGTK play each other."""

import pytest

from devtools import RAISED_LIMITS, Fleetfire, wait_until

pytestmark = pytest.mark.browsers

COUNT_TRIES = """
window.tries = { sockets: 0, requests: 0 };
const counted = (kind, trap) => ({ [trap]: (...call) => (tries[kind]++, Reflect[trap](...call)) });
window.WebSocket = new Proxy(WebSocket, counted("sockets", "construct"));
window.fetch = new Proxy(fetch, counted("requests", "apply"));
"""


@pytest.fixture
def server(tmp_path):
    with Fleetfire("serve", flags=["--data", tmp_path / "data"], settings=RAISED_LIMITS) as running:
        yield running


def start_battle(server, host, guest):
    host.visit(server.url)
    host.press("Host a game")
    host.waits_for("Place your fleet")
    guest.visit(host.read("[aria-label='Join link']", "value")[0])
    guest.press("Join game")
    for player in (host, guest):
        player.press("Ready")
    host.waits_for("Your turn")


@pytest.mark.parametrize("order", [("firefox", "webkit"), ("webkit", "firefox")], ids="-".join)
def test_whole_game_with_a_reload(server, request, order):
    host, guest = map(request.getfixturevalue, order)
    start_battle(server, host, guest)
    *targets, last = guest.ship_cells()
    for turn, (target, reply) in enumerate(zip(targets, host.ship_cells(), strict=False)):
        assert {host.fire(target), guest.fire(reply)} <= {"hit", "sunk"}
        if turn == 8:
            host.reload()
            guest.reload()
    assert host.fire(last) == "sunk"
    host.waits_for("You win!")
    guest.sees("16 of 16 shots hit")
    host.press("Replay")
    host.sees("Move 0 of 33")
    assert host.errors == guest.errors == []


def test_both_come_back_from_an_outage_having_failed_few_handshakes(server, firefox, webkit):
    start_battle(server, firefox, webkit)
    firefox.fire("A1")
    for player in (firefox, webkit):
        player.run(COUNT_TRIES)

    server.kill()
    for player in (firefox, webkit):
        player.waits_for("Reconnecting…")
        wait_until(lambda player=player: sum(player.run("return tries").values()) >= 8)
    server.start()

    webkit.fire("A1")
    firefox.fire("A2")
    # One that failed and one that opened, and perhaps one that a server not yet ready turned away.
    assert all(player.run("return tries.sockets") <= 3 for player in (firefox, webkit))
    assert firefox.errors == webkit.errors == []
