"""Real rooms replicas and real gateway sessions on one in-process broker, with scripted players."""

import asyncio
import itertools
import json
from contextlib import suppress
from ipaddress import ip_address

from fleetfire.server.broker.embedded import EmbeddedBroker
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc.messages import Create, Join, Seated
from fleetfire.server.tokens import hash_token
from fleetfire.settings import Settings
from fleetfire_gateway.sockets.session import Backend
from fleetfire_gateway.sockets.v2_session import V2Session
from fleetfire_gateway.uplink import Uplink
from fleetfire_rooms.service import Rooms
from tests.simulation.bad_network import BadNetwork, Weather
from tests.simulation.virtual_time import virtual_now

ADDRESS = "192.0.2.1"


class Wire:
    """Stands in for a WebSocket."""

    def __init__(self):
        self.is_open = True
        self.received = asyncio.Queue()

    def send(self, text):
        if self.is_open:
            self.received.put_nowait(json.loads(text))

    def close(self, code=1006, reason=""):
        if self.is_open:
            self.is_open = False
            self.received.put_nowait({"type": "close", "code": code})
            self.session.on_end(code)

    def say(self, kind, **fields):
        if self.is_open:
            self.session.on_text(json.dumps({"v": 2, "type": kind, **fields}))


class SimulatedGateway:
    def __init__(self, settings, network):
        self.network = network
        self.uplink = Uplink(network, virtual_now)
        self._backend = Backend(
            settings, self.uplink.rooms, self.uplink.feeds, self.uplink.arrivals, self.uplink.clock.now
        )
        self._numbers = itertools.count(1)
        self._sessions = {}

    async def start(self):
        await self.uplink.start()

    def dial(self, code):
        wire = Wire()
        wire.session = V2Session(self._backend, wire, next(self._numbers), ip_address(ADDRESS), code)
        wire.session.on_hello = lambda _: None
        self._sessions[wire] = asyncio.create_task(wire.session.run())
        return wire

    async def stop(self):
        for wire, task in self._sessions.items():
            wire.close()
            task.cancel()
        await self.uplink.stop()


class World:
    def __init__(self, seed, **settings):
        self.broker = EmbeddedBroker()
        self.weather = Weather(seed)
        self.settings = Settings(replay_retention_minutes=120, connect_permits_per_minute=10_000, **settings)
        self.replicas, self.gateways = [], []
        self._names = itertools.count()

    async def start(self, replicas, gateways):
        for _ in range(replicas):
            await self._add_replica()
        for _ in range(gateways):
            await self._add_gateway()

    async def stop(self):
        await asyncio.gather(*(process.stop() for process in self.gateways + self.replicas))

    async def deal_faults(self):
        dice = self.weather.dice("faults")
        while self.weather.stormy:
            await asyncio.sleep(dice.uniform(3, 20))
            kind, group, add = dice.choice(
                [("replica", self.replicas, self._add_replica), ("gateway", self.gateways, self._add_gateway)]
            )
            victim = group.pop(dice.randrange(len(group)))
            victim.network.kill()
            await add()
            await victim.stop()
            self.weather.dealt[f"{kind} killed"] += 1

    async def open_room(self, name, options):
        create = Create(ADDRESS, hash_token(f"{name} host"), json.dumps(options))
        code = (await self._insist(create)).code
        await self._insist(Join(code, ADDRESS, hash_token(f"{name} guest"), None))
        return code

    async def _insist(self, request):
        while True:
            with suppress(Refusal):
                return await self.gateways[-1].uplink.rooms.ask(request, Seated, patience=4)

    def _network(self):
        return BadNetwork(self.broker, self.weather, f"process {next(self._names)}")

    async def _add_replica(self):
        network = self._network()
        replica = Rooms(self.settings, network, clock=virtual_now, rng=self.weather.dice("rooms"))
        replica.network = network
        self.replicas.append(replica)
        await replica.start()

    async def _add_gateway(self):
        gateway = SimulatedGateway(self.settings, self._network())
        await gateway.start()
        self.gateways.append(gateway)
