"""A live room shows each limit before it ends the game, and then says which it was."""

import re

from playwright.sync_api import expect

from devtools import RAISED_LIMITS, Fleetfire
from tests.browser.rival import SECRET, TINY, Rival, face_rival


def test_absence_counts_down_to_the_turn_clock_if_that_comes_first(player, new_rival):
    rival = face_rival(player, new_rival, turnSeconds=60)
    player.shoot("A1")
    rival.answer("HIT")
    rival.disconnect()
    player.sees(re.compile(r"^Away, (1:00|0:\d\d) left"))
    expect(player.page.get_by_role("timer")).to_contain_text("to move")


def test_late_answer_is_counted_down_and_named(player, new_rival):
    face_rival(player, new_rival, readSeconds=10)
    player.shoot("A1")
    expect(player.page.get_by_role("timer")).to_contain_text("to answer")
    player.sees("Gull did not answer a shot in time.")


def test_page_that_is_cut_off_counts_down_and_then_promises_nothing(player, new_rival):
    sockets = []
    player.page.clock.install()
    player.page.route_web_socket(
        "**/ws/**", lambda end: end.close() if sockets else sockets.append((end, end.connect_to_server()))
    )
    face_rival(player, new_rival)
    sockets[0][0].close(code=1011)
    player.sees("This game is live, so you can lose it by being away.")
    expect(player.page.get_by_role("timer")).to_have_text(re.compile(r"(2:00|1:\d\d) to return"))
    player.page.clock.fast_forward(120_000)
    player.sees("the game may be over")
    expect(player.page.get_by_role("timer")).to_have_count(0)


def test_end_of_a_rounds_lifetime_is_announced_and_named(new_player):
    # Time enough for a crowded machine to load the page. The grace after a start would add to it.
    lifetime = {"ROOM_MAX_LIFETIME_MINUTES": 0.3, "RECOVERY_GRACE_SECONDS": 0}
    with Fleetfire("serve", settings=RAISED_LIMITS | lifetime) as server:
        player = new_player(url=server.url, phone=True)
        player.visit()
        ticket = player.open_room(rules=TINY, turnSeconds=300)
        rival = Rival(server.url, f"rooms/{ticket['roomCode']}/seats")
        player.sit_at(ticket, SECRET)
        player.sees(re.compile(r"Round ends in 0:[01]\d"))
        expect(player.page.get_by_role("timer")).to_contain_text("to finish")
        player.waits_for("Nobody wins")
        player.sees("The round reached its time limit.")
        rival.disconnect()
