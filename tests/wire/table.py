"""Opens rooms and seats raw clients in them."""

import asyncio
import json

import httpx
from websockets.asyncio.client import connect

from devtools import eventually
from tests.wire.connection import PATIENCE_SECONDS
from tests.wire.fleet import SHIP_CELLS, WATER, Sea
from tests.wire.v1 import V1Client
from tests.wire.v2 import V2Client


def _body(response, status):
    assert response.status_code == status, (response, response.text)
    return response.json()


class Table:
    """Hosts use the first gateway and everyone else the last. Use it with `async with`.

    `address` is sent as X-Forwarded-For, so it counts where the server trusts loopback as a proxy.
    """

    def __init__(self, *urls, address=None):
        self.urls = urls
        self._headers = {"X-Forwarded-For": address} if address else {}
        self._sockets = []
        self.http, self.guest_http = (
            # Nothing here speaks TLS, and loading the certificates takes longer than most tests.
            httpx.AsyncClient(
                base_url=url, headers=self._headers, timeout=PATIENCE_SECONDS, trust_env=False, verify=False
            )
            for url in (urls[0], urls[-1])
        )

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await asyncio.gather(*(socket.close() for socket in self._sockets))
        await self.http.aclose()
        await self.guest_http.aclose()

    async def connect(self, path, gateway=0):
        socket = await connect(
            self.urls[gateway].replace("http", "ws", 1) + path,
            additional_headers=self._headers,
            proxy=None,
            max_queue=None,
            ping_interval=None,
            close_timeout=1,
        )
        self._sockets.append(socket)
        return socket

    # Protocol v2.

    async def create(self, **options):
        return _body(await self.http.post("/api/v2/rooms", json=options), 201)

    async def join(self, code, **options):
        return _body(await self.guest_http.post(f"/api/v2/rooms/{code}/seats", json=options), 201)

    async def look_up(self, code):
        return _body(await self.http.get(f"/api/v2/rooms/{code}"), 200)

    async def until_gone(self, code):
        async def room_is_gone():
            return (await self.http.get(f"/api/v2/rooms/{code}")).status_code == 404

        await eventually(room_is_gone)

    async def get_replay(self, ticket):
        headers = {"Authorization": f"Bearer {ticket['token']}"}
        return await self.http.get(f"/api/v2/rooms/{ticket['roomCode']}/replay", headers=headers)

    async def replay(self, ticket):
        response = await self.get_replay(ticket)
        assert response.status_code == 200, (response, response.text)
        return [json.loads(line) for line in response.content.splitlines()]

    async def open(self, code, gateway=0):
        """A socket that has not said HELLO."""
        return V2Client(await self.connect(f"/ws/v2/rooms/{code}", gateway), code)

    async def sit(self, ticket, gateway=None, **hello):
        if gateway is None:
            gateway = 0 if ticket["seat"] == "host" else -1
        client = await self.open(ticket["roomCode"], gateway)
        client.ticket = ticket
        await client.hello(token=ticket["token"], **hello)
        return client

    async def resume(self, client, gateway=None, **hello):
        resumed = await self.sit(client.ticket, gateway, **{"since": client.n, **hello})
        resumed.sea = client.sea
        return resumed

    async def watch(self, code, **hello):
        spectator = await self.open(code, -1)
        await spectator.hello(**hello)
        return spectator

    async def pair(self, **options):
        """A host and a guest, neither of them ready."""
        host = await self.sit(await self.create(**options))
        return host, await self.sit(await self.join(host.code))

    async def battle(self, **options):
        """A host and a guest, before the first shot."""
        host, guest = await self.pair(**options)
        await host.command("READY")
        await guest.command("READY")
        return host, guest

    # Protocol v1.

    async def create_v1(self):
        return _body(await self.http.post("/api/rooms"), 201)["roomCode"]

    async def participants(self, code):
        return _body(await self.http.get(f"/api/rooms/{code}"), 200)["participants"]

    async def open_v1(self, code, role):
        """A socket that may yet be refused."""
        socket = await self.connect(f"/ws/rooms/{code}?role={role}", 0 if role == "host" else -1)
        return V1Client(socket, code)

    async def sit_v1(self, code, role):
        client = await self.open_v1(code, role)

        # The server says nothing when it gives a v1 seat.
        async def seat_is_taken():
            return await self.participants(code) == (1 if role == "host" else 2)

        await eventually(seat_is_taken)
        return client

    async def pair_v1(self):
        """A v1 host and a v1 guest who have both said HELLO."""
        host = await self.sit_v1(await self.create_v1(), "host")
        guest = await self.open_v1(host.code, "client")
        await guest.tell(host, "HELLO")
        await host.tell(guest, "HELLO")
        return host, guest

    async def battle_v1(self):
        host, guest = await self.pair_v1()
        await host.tell(guest, "READY")
        await guest.tell(host, "READY")
        return host, guest

    # One seat of each version.

    async def mixed_pair(self, v1_seat):
        """The v1 client and the v2 client, after the HELLOs. `v1_seat` is `host` or `guest`."""
        if v1_seat == "host":
            old = await self.sit_v1(await self.create_v1(), "host")
            new = await self.sit(await self.join(old.code))
            await old.expect("HELLO")
            await old.send("HELLO")
        else:
            new = await self.sit(await self.create())
            old = await self.open_v1(new.code, "client")
            await old.send("HELLO")
            await old.expect("HELLO")
        return old, new

    async def mixed_battle(self, v1_seat):
        old, new = await self.mixed_pair(v1_seat)
        await new.command("READY")
        await old.expect("READY")
        await old.send("READY")
        await new.find("READIED", seat=v1_seat)
        return old, new

    # Play, by clients of either version.

    @staticmethod
    async def shoot(shooter, defender, cell):
        """One shot and its true answer, as the shooter hears it."""
        await shooter.fire(cell)
        await defender.defend(cell)
        return await shooter.result()

    async def play(self, first, second, *, winner):
        """A whole classic round, in which the winner never misses. Returns the answers that it heard."""
        first.sea, second.sea = Sea(), Sea()
        misses, answers = iter(WATER), []
        for cell in SHIP_CELLS:
            if winner is second:
                assert await self.shoot(first, second, next(misses)) == {"outcome": "MISS"}
            answers.append(await self.shoot(winner, second if winner is first else first, cell))
            if winner is first and cell != SHIP_CELLS[-1]:
                assert await self.shoot(second, first, next(misses)) == {"outcome": "MISS"}
        return answers
