import asyncio

from fleetfire_gateway import balance
from fleetfire_gateway.sockets import registry


async def test_busy_gateway_sends_a_v2_seat_away_with_its_clock_restarted(serve_twice, monkeypatch):
    monkeypatch.setattr(balance, "ROUND_SECONDS", 0.2)
    table = await serve_twice(balance_sockets=True)
    old = await table.sit_v1(await table.create_v1(), "host")
    ticket = await table.create(turnSeconds=60)
    host, guest = (
        await table.sit(ticket, gateway=0),
        await table.sit(await table.join(ticket["roomCode"]), gateway=0),
    )
    await host.command("READY")
    began = await guest.command("READY")
    others = [await table.sit(await table.create(), gateway=0) for _ in range(2)]

    monkeypatch.setattr(registry, "SETTLED_SECONDS", 0)
    assert await host.close_code() == 1012
    monkeypatch.setattr(registry, "SETTLED_SECONDS", 600)
    away = await guest.find("AWAY", seat="host")
    assert away["next"]["deadline"] == away["at"] + 60_000 > began["next"]["deadline"]
    host = await table.resume(host, gateway=1)
    await host.fire("A1")
    await asyncio.gather(*(seat.command("CHAT", text="Still here") for seat in others))
    assert old.socket.close_code is None
