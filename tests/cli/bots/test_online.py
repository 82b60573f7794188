"""`fleetfire bot`, against a real server."""

import asyncio
import json
import re
import signal
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pytest

from devtools import eventually
from fleetfire import Player, Server
from fleetfire_cli.assembly import local_server
from fleetfire_cli.errors import CommandError
from fleetfire_cli.seat_file import SeatFile
from tests.cli.bots.running import (
    DIES_AT_THE_ANSWER,
    FLEETFIRE,
    IN_ORDER,
    ROOT,
    SMALL,
    SMALL_SEA,
    fleetfire,
    write,
)
from tests.lib.client.playing import settings, until

TUTORIAL = re.findall(r"```python\n(.*?)```", (ROOT / "docs/guides/bots.md").read_text(), re.DOTALL)
RESULT = r"Round \d: (won|lost) after \d+ (shots|lines)\.\n"
STALLS = """
    import pathlib, time
    def move(view):
        if len(view.shots) == 3:
            pathlib.Path(__file__).with_name("stalled").touch()
            time.sleep(150)
        return view.unused[0]
"""


@pytest.fixture
async def server():
    async with local_server(settings(ai_move_delay_ms=0)) as url, Server(url) as client:
        yield client


@asynccontextmanager
async def bot(*arguments, program=FLEETFIRE):
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *program, "bot", *map(str, arguments), stdout=pipe, stderr=pipe
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def ending(process):
    output, errors = await process.communicate()
    return process.returncode, output.decode(), errors.decode()


async def play(server, ticket, **options):
    async with server.connect(ticket) as connection:
        return await Player(connection, "easy", **options).play()


def test_tutorial_s_first_bot_plays_with_no_server(tmp_path):
    result = fleetfire("bot", write(tmp_path, "mybot.py", TUTORIAL[0]), *SMALL_SEA)
    assert (result.returncode, result.stderr) == (0, "")
    assert re.fullmatch(rf"Playing classic against AI \(medium\)\.\n{RESULT}", result.stdout)


async def test_tutorial_s_last_bot_proves_its_own_fleet_in_a_quick_match(server, tmp_path):
    file = write(tmp_path, "mybot.py", "\n\n".join(TUTORIAL[1:]))
    async with bot(file, "--quick", "--server", server.url) as process:
        assert await process.stdout.readline() == b"Waiting for a stranger.\n"
        ticket = await server.quick_match()
        await play(server, ticket)
        status, output, errors = await ending(process)
    assert (status, errors) == (0, "")
    assert re.search(RESULT, output)
    events = [event for event in await server.replay(ticket) if getattr(event, "seat", None) == "host"]
    (revealed,) = [event for event in events if event.type == "REVEALED"]
    assert (events[0].name, events[0].bot) == ("Pouncer", True)
    assert (revealed.honest, revealed.fleet[0].cells) == (True, ["A1", "A2", "A3", "A4", "A5"])


async def test_bot_opens_a_room_and_plays_its_rounds(server):
    file = ROOT / "examples/short_lines.py"
    async with bot(file, "--server", server.url, "--game", "line", "--rounds", 2) as process:
        link = (await process.stdout.readline()).decode().split()[-1]
        table = await play(server, await server.join(link, name="Heron"), rounds=3)
        status, output, errors = await ending(process)
    assert (status, errors, len(table.results)) == (0, "", 2)
    assert re.fullmatch(rf"Playing line against Heron\.\n({RESULT}){{2}}", output)


async def test_illegal_move_gets_its_line_and_frees_the_opponent(server, tmp_path):
    ticket = await server.create(rules=SMALL)
    file = write(tmp_path, "mybot.py", "def move(view):\n    print('Thinking')\n    return 'A1'")
    async with bot(file, ticket.room_code.lower(), "--server", server.url) as process:
        table = await play(server, ticket)
        status, _, errors = await ending(process)
    assert (status, table.round.result.winner, table.round.result.reason) == (1, "host", "abandoned")
    assert errors == (
        "Thinking\nThinking\nfleetfire: mybot.py, line 3: move returned 'A1'. You have already fired at A1.\n"
    )


async def test_ctrl_c_stops_a_bot_that_hangs_and_leaves_the_room(server, tmp_path):
    ticket = await server.create(rules=SMALL)
    rival = asyncio.create_task(play(server, ticket))
    async with bot(write(tmp_path, "mybot.py", STALLS), server.link(ticket.room_code)) as process:
        await eventually((tmp_path / "stalled").exists, timeout=120)
        process.send_signal(signal.SIGINT)
        status, _, errors = await ending(process)
    assert (status, errors, (await rival).round.result.reason) == (130, "Interrupted.\n", "abandoned")


async def test_bot_that_was_cut_short_by_a_missing_stranger_plays_the_next(server, tmp_path):
    code = """
        import pathlib, time
        def place(rules):
            if not (stalled := pathlib.Path(__file__).with_name("stalled")).exists():
                stalled.touch()
                time.sleep(150)
        def move(view):
            return view.unused[0]
    """
    async with bot(write(tmp_path, "mybot.py", code), "--quick", "--server", server.url) as process:
        await eventually((tmp_path / "stalled").exists, timeout=120)
        async with server.connect(await server.quick_match(name="Gull", bot=True)) as stranger:
            await stranger.leave()
        lines = [await process.stdout.readline() for _ in range(4)]
        assert lines[1:] == [
            b"Playing classic against Gull (bot).\n",
            b"That stranger did not turn up. Looking for another.\n",
            b"Waiting for a stranger.\n",
        ], lines
        async with server.connect(await server.quick_match()) as stranger:
            await until(stranger, "READIED", seat="host")


async def test_bot_that_is_stopped_in_the_queue_backs_out_and_keeps_no_seat(server, tmp_path):
    file, seat = write(tmp_path, "mybot.py", IN_ORDER), tmp_path / "seat.json"
    async with bot(file, "--quick", "--server", server.url, "--seat", seat) as process:
        await eventually(lambda: seat.exists() and "fleet" in seat.read_text(), timeout=120)
        assert (await server.waiting())["classic"] == 1
        process.send_signal(signal.SIGINT)
        assert await ending(process) == (130, "Waiting for a stranger.\n", "Interrupted.\n")
    assert not seat.exists()
    assert (await server.quick_match()).seat == "host"


async def test_killed_bot_goes_on_from_its_seat_file(server, tmp_path):
    ticket, seat = await server.create(rules=SMALL, verified=True), tmp_path / "seat.json"
    rival = asyncio.create_task(play(server, ticket))
    command = write(tmp_path, "mybot.py", STALLS), server.link(ticket.room_code), "--seat", seat
    async with bot(*command, program=DIES_AT_THE_ANSWER) as process:
        assert await process.wait() == 9
    async with bot(*command):
        await eventually((tmp_path / "stalled").exists, timeout=120)
    assert seat.stat().st_mode & 0o077 == 0
    write(tmp_path, "mybot.py", IN_ORDER)
    async with bot(*command) as process:
        status, output, errors = await ending(process)
    await rival
    assert (status, errors, seat.exists()) == (0, "", False)
    assert re.match(rf"Going back to room {ticket.room_code}\.\n.*\n{RESULT}", output)
    assert {e.seat: e.honest for e in await server.replay(ticket) if e.type == "REVEALED"}["guest"]


def test_seat_saved_in_format_1_opens_and_another_file_is_left_alone(tmp_path):
    saved = SeatFile(Path(__file__).with_name("seat-1.json")).saved
    assert (saved.ticket.room_code, saved.round, saved.secret.fleet[0].cells) == ("ABC234", 1, ["C1", "D1"])
    with pytest.raises(CommandError, match="is no seat that this version saved"):
        SeatFile(write(tmp_path, "mybot.py", IN_ORDER))
    with pytest.raises(CommandError, match=r"Cannot keep the seat in .*No such file"):
        SeatFile(tmp_path / "nowhere/seat.json")


def test_seat_that_cannot_be_saved_leaves_no_copy_of_its_token(tmp_path):
    seat_file = SeatFile(tmp_path / "seat.json")
    (tmp_path / "seat.json").mkdir()
    with pytest.raises(CommandError, match="Cannot keep the seat"):
        seat_file.save(SeatFile(Path(__file__).with_name("seat-1.json")).saved)
    assert [path.name for path in tmp_path.iterdir()] == ["seat.json"]
    with pytest.raises(CommandError, match="Cannot remove the used seat"):
        seat_file.discard()


def test_seat_file_keeps_the_fleets_of_the_last_rounds_for_a_restore(tmp_path):
    seat = SeatFile(Path(__file__).with_name("seat-1.json")).saved
    secrets = {number: seat.secret.model_copy(update={"salt": f"{number}" * 32}) for number in range(1, 8)}
    for number, secret in secrets.items():
        seat = seat.with_secret(number, secret)
    SeatFile(tmp_path / "seat.json").save(seat)
    saved = SeatFile(tmp_path / "seat.json").saved
    assert [saved.secret_of(number) for number in range(2, 9)] == [None, *list(secrets.values())[2:], None]


async def test_watchable_game_is_saved_as_a_replay_and_never_over_a_file(server, tmp_path):
    file, saved = write(tmp_path, "mybot.py", IN_ORDER), tmp_path / "game.jsonl"
    arguments = "bot", file, "--server", server.url, "--ai=easy", *SMALL_SEA, "--watchable", "--replay", saved
    result = await asyncio.to_thread(fleetfire, *arguments)
    [code] = re.findall(r"/watch/(\w+)", result.stdout + result.stderr)
    watched = await server.replay(code)
    assert [json.loads(line)["type"] for line in saved.read_text().splitlines()] == [
        event.type for event in watched
    ]
    assert "It exists already" in (await asyncio.to_thread(fleetfire, *arguments)).stderr


def test_seat_file_opens_after_an_editor_has_added_a_byte_order_mark(tmp_path):
    original = Path(__file__).with_name("seat-1.json")
    (tmp_path / "seat").write_text(original.read_text(), encoding="utf-8-sig")
    assert SeatFile(tmp_path / "seat").saved == SeatFile(original).saved is not None


async def test_in_a_tournament_a_mended_bot_goes_on_with_its_seat_and_one_without_withdraws(server, tmp_path):
    cup = await server.create_tournament("Cup", rules=SMALL)
    await cup.add_ai("easy")
    await cup.add_ai("easy")
    # The tournament stays open for late comers until this one withdraws.
    idler = await cup.enter("Idler")
    await cup.start()
    file = write(tmp_path, "late.py", "def move(view):\n    return 1 / 0\n")

    async def run(*flags):
        async with bot(file, cup.link, *flags) as process:
            return b"".join(await process.communicate()).decode()

    assert "Withdrawn." in await run("--name", "Rash")
    assert "The place is kept." in await run("--seat", tmp_path / "seat")
    await idler.withdraw()
    write(tmp_path, "late.py", IN_ORDER)
    assert re.search(r"Rank \d of 4: won \d of 3\.", await run("--seat", tmp_path / "seat"))
    info = await cup.look_up()
    assert sorted(match.decision for match in info.matches) == ["played"] * 3 + ["withdrawn"] * 3
    assert not (tmp_path / "seat").exists()


async def test_a_bot_that_is_stopped_while_it_waits_in_a_tournament_is_not_paired(server, tmp_path):
    cup = await server.create_tournament("Cup", rules=SMALL)
    rival, file = await cup.enter("Rival"), write(tmp_path, "mine.py", IN_ORDER)

    async def is_bot_ready():
        return any(row.status == "ready" for row in (await cup.look_up()).standings)

    async with bot(file, cup.link, "--seat", tmp_path / "seat") as process:
        assert b"Entered Cup" in await process.stdout.readline()
        await cup.start()
        await eventually(is_bot_ready)
        process.send_signal(signal.SIGINT)
        assert "The place is kept." in (await ending(process))[1]
    await rival.ready()
    assert sorted(row.status for row in (await cup.look_up()).standings) == ["ready", "wanted"]
