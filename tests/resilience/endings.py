"""Every way for a room to end. Some walk away and leave the ending to the server's timeouts."""

import asyncio

from devtools import RAISED_LIMITS
from tests.wire import Table

# Short enough to wait for, and long enough that a room in use never meets one.
SETTINGS = RAISED_LIMITS | {
    "ROOM_IDLE_TIMEOUT_SECONDS": 8,
    "JOIN_TIMEOUT_SECONDS": 8,
    "REPLAY_RETENTION_MINUTES": 0.01,
    "REAPER_INTERVAL_SECONDS": 0.5,
    "RECOVERY_GRACE_SECONDS": 0,
}
ROOMS_AT_ONCE = 12


async def won(table):
    host, guest = await table.battle()
    await table.play(host, guest, winner=host)
    await guest.command("LEAVE")


async def resigned_after_a_rematch(table):
    host, guest = await table.battle()
    for seat, command in ((host, "RESIGN"), (host, "REMATCH"), (guest, "REMATCH"), (guest, "RESIGN")):
        await seat.command(command)
    await host.command("LEAVE")


async def left_while_watched(table):
    host, guest = await table.battle(watchable=True)
    spectator = await table.watch(host.code)
    await table.shoot(await table.resume(host, gateway=-1), guest, "A1")
    await table.replay(guest.ticket)
    await guest.command("LEAVE")
    await spectator.find("CLOSED")


async def claimed_and_never_proved(table):
    host, guest = await table.pair(verified=True, readSeconds=1)
    for seat in (host, guest):
        await seat.command("READY", commitment="0" * 64)
    await host.command("RESIGN")


async def out_of_time(table):
    await table.battle(turnSeconds=1)


async def dropped(table):
    for seat in await table.battle():
        seat.drop()


async def never_joined(table):
    ticket = await table.create()
    await table.open(ticket["roomCode"])
    impostor = await table.open(ticket["roomCode"])
    await impostor.send("HELLO", token="wrong")
    await impostor.close_code()


async def never_entered_v1(table):
    await table.create_v1()


async def quit_v1(table):
    host, guest = await table.battle_v1()
    await host.tell(guest, "QUIT")


async def dropped_v1(table):
    old, new = await table.mixed_battle("host")
    old.drop()
    await new.find("CLOSED")


async def left_the_ai(table):
    host = await table.sit(await table.create(ai="easy"))
    await host.find("READIED", seat="guest")
    await host.command("READY")
    await host.fire("A1")
    await host.find("FIRED", seat="guest")
    await host.command("LEAVE")


async def never_met_the_ai(table):
    await table.create(ai="easy")


ENDINGS = (
    *(won, resigned_after_a_rematch, left_while_watched, claimed_and_never_proved, out_of_time, dropped),
    *(never_joined, never_entered_v1, quit_v1, dropped_v1, left_the_ai, never_met_the_ai),
)


async def run_rooms(urls, count, endings=ENDINGS) -> None:
    """Take that many rooms through the endings in turn."""
    numbers = iter(range(count))

    async def one_after_another():
        for number in numbers:
            async with Table(*urls) as table:
                await endings[number % len(endings)](table)

    await asyncio.gather(*(one_after_another() for _ in range(ROOMS_AT_ONCE)))


def entries_for_rooms(nats) -> dict[str, int]:
    """How many entries each stream holds, but for the rate limits, which NATS itself ages out."""
    return {
        name: stream["state"]["messages"]
        for name, stream in nats.streams().items()
        if not stream["config"]["max_age"]
    }
