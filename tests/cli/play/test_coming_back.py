"""Games that wait: quitting, a closed window, and going on in another run."""

import json
from itertools import product

from devtools import Fleetfire, wait_until
from tests.browser.rival import Rival
from tests.cli.bots.running import DIES_AT_THE_ANSWER
from tests.cli.play.terminal import KEPT
from tests.cli.play.test_against_people import TINY, host_a_rival
from tests.cli.play.test_pipes import pipe


def go_on(terminal, listed):
    terminal.sees(rf"^  1  {listed}.*\nType a number to go on, or Enter for a new game:")
    terminal.type("1")
    return terminal


def quit_and_keep(terminal):
    terminal.type("quit")
    status, lines = terminal.ends()
    assert (status, lines[-1]) == (0, KEPT)


def test_two_people_who_are_never_there_together_finish_across_a_restart(play, tmp_path):
    homes = {name: tmp_path / name for name in ("Ann", "Bob")}

    def as_(name, *arguments):
        return play(*arguments, XDG_DATA_HOME=str(homes[name]))

    with Fleetfire("serve", directory=tmp_path) as server:
        ann = as_("Ann", "--server", server.url, "--name", "Ann", *TINY)
        link = ann.sees(r"Send a friend (\S+)")[1]
        ann.sees("closes in 24 hours")
        ann.type("a1 across", "")
        quit_and_keep(ann)
        (seat,) = homes["Ann"].rglob("seat.json")
        assert [path.stat().st_mode & 0o077 for path in (seat, seat.parent, seat.parent.parent)] == [0, 0, 0]

        bob = as_("Bob", link, "--name", "Bob")
        bob.sees("Place your fleet")
        bob.type("c3 down", "")
        bob.sees("Ann will fire when they are back")
        bob.hang_up()

        ann = go_on(as_("Ann"), "Your turn   classic against Bob")
        assert ann.has_turn()
        ann.type("c3")
        ann.sees("Bob will answer your shot when they are back")
        ann.hang_up()

        server.kill()
        server.start()

        bob = as_("Bob", link)
        bob.sees("Ann fires: C3 hit")
        assert bob.has_turn()
        bob.type("e5")
        quit_and_keep(bob)

        ann = go_on(as_("Ann"), "Your turn")
        ann.sees("Bob fires: E5 miss")
        assert ann.has_turn()
        assert [cell for cell, mark in ann.sea("Your fleet").items() if mark == "#"] == [
            ("A", "1"),
            ("A", "2"),
        ]
        ann.type("d3")
        quit_and_keep(ann)

        bob = go_on(as_("Bob"), "Your turn")
        bob.sees(r"Ann wins\. Your whole fleet is sunk\.(.|\n)*Rematch\?>")
        bob.type("no")
        assert bob.ends()[0] == 0

        status, lines = go_on(as_("Ann"), "You won").ends()
        assert (status, lines[-2:]) == (0, ["You win! You sank the whole fleet.", "Bob has left the room."])
    assert [list((home / "fleetfire/games").iterdir()) for home in homes.values()] == [[], []]


def test_the_computer_waits_across_a_restart_and_the_game_is_finished(play, tmp_path):
    with Fleetfire("serve", settings={"AI_MOVE_DELAY_MS": 0}, directory=tmp_path) as server:
        first = play("--server", server.url, "--ai", "easy", *TINY)
        first.type("a1 across", "")
        assert first.has_turn()
        first.sees("7 days to move")
        first.hang_up()

        server.kill()
        server.start()

        second = go_on(play(), r"Your turn   classic against AI \(easy\)")
        cells = product("ABCDE", "12345")
        while second.has_turn():
            cell = next(cells)
            second.fire("".join(cell), cell)
        second.sees(r"You sank the whole fleet|Your whole fleet is sunk")
        second.type("no")
        assert second.ends()[0] == 0


def test_game_with_no_server_outlives_its_window_and_only_leaving_ends_it(play, data_home):
    first = play("--ai", "easy")
    first.type("coast", "")
    assert first.has_turn()
    first.fire("b7", ("B", "7"))
    assert first.has_turn()
    seas = first.sea("Your fleet"), first.sea("Enemy waters")
    first.hang_up()

    second = go_on(play(), r"Your turn   classic against AI \(easy\)")
    assert second.has_turn()
    assert (second.sea("Your fleet"), second.sea("Enemy waters")) == seas
    second.fire("c2", ("C", "2"))
    second.type("leave")
    assert second.ends()[0] == 0
    assert list((data_home / "fleetfire/games").iterdir()) == []


def test_live_game_counts_its_limits_down_and_is_not_offered_once_lost(play, tmp_path):
    with Fleetfire("serve", settings={"MAX_RELAXED_ROOMS": 1}, directory=tmp_path) as server:
        Rival(server.url, "rooms", pace="relaxed").disconnect()
        terminal = play("--server", server.url, "--name", "Heron", *TINY)
        terminal.sees("no room for another game that waits. This one is live")
        rival = host_a_rival(terminal, server.url, "Gull")
        terminal.sees(r"ends in (59|60):\d\d")
        rival.disconnect()
        terminal.sees(r"Gull is away, and loses in [12]:\d\d unless back")
        rival.connect()
        terminal.type("a1")
        terminal.sees(r"Gull has 0:[45]\d to answer the shot")
        terminal.type("quit")
        assert "This game is live. Run fleetfire play within 2:00" in terminal.ends()[1][0]

        rival.command("LEAVE")
        rival.disconnect()
        again = play()
        wait_until(lambda: again.rows and b"Place your fleet" in again.output)
        assert b"is over. You win! Gull left the game." in again.output
        assert b"Your games" not in again.output


def test_run_that_died_during_join_gets_its_seat_the_next_time(cluster, data_home):
    host = Rival(cluster.url, "rooms", name="Ann", pace="relaxed")
    host.disconnect()
    link = f"{cluster.url}/join/{host.code}"
    assert pipe(b"", link, "--name", "Bob", program=[*DIES_AT_THE_ANSWER, "play"])[0] == 9
    (seat,) = data_home.rglob("seat.json")
    assert "token" not in seat.read_text()

    status, output, errors = pipe(b"coast\nquit\n", link)
    assert (status, errors) == (0, "")
    assert "Bob vs Ann" in output
    assert json.loads(seat.read_text())["secret"]["fleet"]


def test_game_that_cannot_be_saved_is_played_live(cluster, data_home):
    data_home.parent.mkdir(exist_ok=True)
    data_home.touch()
    status, output, _ = pipe(b"coast\nquit\n", "--server", cluster.url, "--ai", "easy")
    assert output.startswith("This game cannot be saved")
    assert (status, "Whoever is away" in output, output.endswith("You have left the room.\n")) == (
        0,
        True,
        True,
    )
