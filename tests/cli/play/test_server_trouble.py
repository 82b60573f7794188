"""A person in a terminal plays a bot, while NATS is away and then goes back to an older copy."""

import sys

from devtools import RAISED_LIMITS, Cluster, Process, wait_until
from tests.cli.bots.running import IN_ORDER, SMALL_SEA, write
from tests.resilience.copies import restore, take_copy


def test_terminal_and_bot_are_told_of_an_outage_and_of_lost_moves_and_play_on(play, tmp_path):
    with Cluster(settings=RAISED_LIMITS, directory=tmp_path) as cluster:
        terminal = play("--server", cluster.url, "--name", "Heron", "--clock", 600, *SMALL_SEA)
        link = terminal.sees(r"http\S+/join/\w+")[0]
        command = [sys.executable, "-m", "fleetfire_cli", "bot", write(tmp_path, "bot.py", IN_ORDER), link]
        with Process("bot", command, directory=tmp_path) as bot:
            terminal.type("random", "")
            assert terminal.has_turn()
            terminal.fire("A1", ("A", "1"))
            assert terminal.has_turn()
            copied = terminal.sea("Your fleet"), terminal.sea("Enemy waters")
            take_copy(cluster)
            terminal.fire("B2", ("B", "2"))
            assert terminal.has_turn()

            cluster.nats.kill()
            terminal.sees(
                r"Waiting for the server(?!.*clock)(.|\n)*Your game is kept, and you cannot run out of time"
            )
            wait_until(lambda: "Your game is kept" in bot.log)
            restore(cluster)

            terminal.sees(r"moves\s+were\s+lost")
            terminal.sees("Your turn.*clock")
            assert (terminal.sea("Your fleet"), terminal.sea("Enemy waters")) == copied
            terminal.fire("B2", ("B", "2"))
            assert terminal.has_turn()
            wait_until(lambda: "The server is back." in bot.log)
            assert bot.log.count("moves were lost") == 1
