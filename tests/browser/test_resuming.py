import json

from tests.browser.player import ENEMY, start_battle
from tests.harness import RAISED_LIMITS, Fleetfire

BLOCK_STORAGE = """
for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("Blocked", "SecurityError"); } });
}
"""


class Cable:
    """Lies between a page and the gateway. Once cut, the newest socket stays open but loses frames."""

    def __init__(self, page):
        self._sockets = 0
        self._cut = set()
        self.hellos = []
        page.route_web_socket("**/ws/**", self._connect)

    def cut(self, *directions):
        self._cut |= {(self._sockets, direction) for direction in directions}

    def _connect(self, page_end):
        self._sockets += 1
        number, server_end = self._sockets, page_end.connect_to_server()

        def up(text):
            if (frame := json.loads(text))["type"] == "HELLO":
                self.hellos.append(frame)
            if (number, "up") not in self._cut:
                server_end.send(text)

        page_end.on_message(up)
        server_end.on_message(lambda text: (number, "down") in self._cut or page_end.send(text))


def outwait_silence(player):
    player.page.clock.fast_forward(10_000)
    player.page.clock.fast_forward(4_000)


def test_reload_resumes_in_every_phase(new_player):
    host, guest = new_player(), new_player()
    link = host.host("Heron")
    fleet = host.ships()
    host.page.reload()
    assert host.ships() == fleet
    host.press("Ready")
    host.waits_for("Waiting for an opponent")
    host.page.reload()
    host.waits_for("Waiting for an opponent")

    guest.join(link, "Gull")
    guest.press("Ready")
    assert host.fire(guest.ship_cells()[0]) == "hit"
    boards = host.board(ENEMY)
    host.visit()
    guest.sees("Heron has lost the connection.")
    target = fleet["Carrier"][0]
    guest.shoot(target)
    host.page.get_by_role("link", name="Return to").click()
    assert guest.outcome(target) == "hit"
    assert (host.ships(), host.board(ENEMY)) == (fleet, boards)

    guest.resign()
    host.waits_for("You win!")
    host.page.reload()
    host.waits_for("You win!")


def test_ending_is_read_from_the_replay_of_a_room_that_closed_meanwhile(new_player):
    host, guest = new_player(), new_player()
    start_battle(host, guest)
    host.visit()
    guest.resign()
    guest.press("Back to the menu")
    guest.waits_for("Fleetfire")
    host.page.get_by_role("link", name="Return to").click()
    host.sees("Gull resigned. Gull has left the room.")


def test_reload_resumes_with_storage_blocked(player):
    player.page.add_init_script(BLOCK_STORAGE)
    player.face_computer()
    fleet = player.ships()
    player.press("Ready")
    player.fire("A1")
    player.page.reload()
    player.fire("A2")
    assert player.ships() == fleet


def test_seat_and_fleet_saved_in_format_1_open(player):
    ticket = player.open_room(ai="easy", rules={"fleet": [{"ship": "BOAT", "shape": ["**"]}]})
    player.sit_at(ticket, {"round": 1, "salt": "ab" * 16, "fleet": [{"ship": "BOAT", "cells": ["C3", "D3"]}]})
    assert player.ships() == {"Boat": ["C3", "D3"]}


def test_silently_dead_socket_is_replaced_and_each_shot_counts_once(new_player):
    host, guest = new_player(), new_player()
    host.page.clock.install()
    cable = Cable(host.page)
    start_battle(host, guest)

    cable.cut("up", "down")
    host.shoot("A1")
    outwait_silence(host)
    host.outcome("A1")
    guest.fire("J1")
    host.waits_for("Your turn")

    cable.cut("down")
    host.shoot("A2")
    guest.shoot("J2")
    outwait_silence(host)
    host.outcome("A2")
    guest.outcome("J2")

    fired = [frame["cells"] for frame in guest.received if frame["type"] == "FIRED"]
    assert fired == [["A1"], ["J1"], ["A2"], ["J2"]]
    assert [hello["attempt"] for hello in cable.hellos] == [1, 2, 3]
    assert len({hello["client"] for hello in cable.hellos}) == 1
    assert 0 == cable.hellos[0]["since"] < cable.hellos[1]["since"] < cable.hellos[2]["since"]


def test_second_tab_takes_the_seat_and_the_first_can_take_it_back(new_player):
    first = new_player()
    first.face_computer()
    second = new_player(beside=first)
    second.page.goto(first.page.url)
    first.sees("This game has moved to another tab or window.")
    second.press("Shuffle")
    second.press("Ready")
    second.waits_for("Your turn")
    fleet = second.ships()

    first.press("Play here")
    second.sees("This game has moved to another tab or window.")
    first.fire("A1")
    first.waits_for("Your turn")
    assert first.ships() == fleet


def test_game_under_a_sub_path_outlives_its_gateway(new_player, cluster):
    gateway = Fleetfire("gateway", nats=cluster.nats_urls, settings=RAISED_LIMITS)
    url = gateway.settings["PUBLIC_URL"] = f"{gateway.url}/games/sea"
    with gateway:
        host, guest = new_player(url=url), new_player()
        link = host.host("Heron")
        assert link.startswith(f"{url}/join/")
        guest.join(link)
        host.press("Ready")
        guest.press("Ready")
        host.fire("A1")

        gateway.stop()
        host.waits_for("Reconnecting…")
        guest.shoot("J1")
        gateway.start()
        guest.outcome("J1")
        host.page.reload()
        host.fire("A2")
        host.page.close()
    host.forgive("WebSocket connection to")
