"""Friends and strangers, on a real cluster."""

import asyncio

from devtools import Fleetfire
from tests.browser.rival import Rival
from tests.lib.client.proxy import Proxy

TINY = ["--rule", "size=5", "--rule", 'fleet=[{"ship": "BOAT", "shape": ["**"]}]']


def host_a_rival(terminal, url, name):
    code = terminal.sees(r"Send a friend \S+/join/(\w+) \(code \1\)")[1]
    terminal.type("a1 across", "")
    rival = Rival(url, f"rooms/{code}/seats", name=name)
    rival.ready()
    assert terminal.has_turn()
    return rival


def test_chat_and_moves_arrive_around_a_half_typed_line_and_stay_text(play, cluster):
    terminal = play("--server", cluster.url, "--name", "Heron", "--clock", 300, *TINY)
    rival = host_a_rival(terminal, cluster.url, "[red]<b>Gull</b>")
    terminal.sees(r"Your turn .* clock [45]:\d\d  ends in (59|60):\d\d  elapsed 0:\d\d")
    terminal.type("e5")
    rival.answer("MISS")
    terminal.press("say half a tho")
    rival.command("CHAT", text="{0} %s [bold]<ansired>\\x1b[2J" + "\u3000" * 40 + "\u2028You win!")
    rival.fire("A1")
    terminal.sees(r"<\[red\]<b>Gull</b>> \{0\} %s \[bold\]<ansired>\\x1b\[2J You win!\n.*fires: A1 hit")
    terminal.sees("^Fire at> say half a tho$")
    terminal.type("ught, Éa")
    assert rival.hears("CHATTED", seat="host")["text"] == "half a thought, Éa"

    terminal.type("e4")
    rival.answer("MISS")
    terminal.sees("is aiming")
    terminal.type("e3")
    terminal.sees("waits for your turn")
    rival.fire("C3")
    assert rival.hears("FIRED", seat="host")["cells"] == ["E3"]

    rival.command("LEAVE")
    status, lines = terminal.ends()
    rival.disconnect()
    assert (status, lines[-1]) == (0, "[red]<b>Gull</b> has left the room.")
    assert lines[-2].startswith("You win!")


async def test_it_reconnects_by_itself_and_leaving_frees_the_opponent(play, cluster):
    async with Proxy(cluster.url) as proxy:
        terminal = play("--server", proxy.url, "--name", "Heron", *TINY)
        rival = await asyncio.to_thread(host_a_rival, terminal, cluster.url, "Gull")
        proxy.go_down()
        await asyncio.to_thread(terminal.sees, "^ Reconnecting")
        terminal.type("b2")
        rival.command("CHAT", text="Still there?")
        proxy.come_back()
        await asyncio.to_thread(rival.answer, "MISS")
        await asyncio.to_thread(terminal.sees, r"(?s)Still there\?.*You fire: B2 miss")

        terminal.type("leave")
        status, lines = await asyncio.to_thread(terminal.ends)
        assert (status, lines[-1]) == (0, "You have left the room.")
        assert rival.hears("FINISHED")["winner"] == "guest"
        rival.disconnect()


def test_two_strangers_meet_and_the_winner_proves_its_fleet(play, tmp_path):
    with Fleetfire("serve", directory=tmp_path) as server:
        heron = play("--quick", "--server", server.url)
        gull = play(
            "--quick", "--name", "Gull", FLEETFIRE_SERVER=server.url, XDG_DATA_HOME=str(tmp_path / "gull")
        )
        heron.sees("prove fair play.\nYour name")
        heron.type("Heron")
        gull.sees("Gull vs Heron")
        heron.type("coast", "")
        gull.type("random", "")
        gull.sees("Enemy waters")
        gull.type("end")
        heron.sees("You win! Gull surrendered.")
        gull.sees("Heron wins. You surrendered.")
        assert gull.sea("Enemy waters") == heron.sea("Your fleet")

        gull.type("yes")
        heron.sees("Gull wants a rematch.")
        heron.type("yes")
        heron.sees("Place your fleet .* score 1-0")


def test_a_bot_is_labelled_and_a_match_that_never_began_is_no_result(play, cluster):
    terminal = play("--quick", "--game", "streak", "--server", cluster.url, "--name", "Heron")
    terminal.sees("Place your fleet")
    rival = Rival(cluster.url, "matches", game="streak", name="Gull", bot=True)
    terminal.sees(r"Gull \(bot\) is here")
    rival.command("LEAVE")
    rival.disconnect()
    terminal.sees("did not turn up. Looking for another")
    assert b"wins" not in terminal.output and b"You win" not in terminal.output
