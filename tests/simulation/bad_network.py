"""One process's view of a shared broker, through a network that drops, repeats and delays."""

import asyncio
from collections import Counter
from random import Random

from fleetfire.server.broker import BrokerError, Unavailable


class Weather:
    def __init__(self, seed):
        self.seed = seed
        self.stormy = True
        self.dealt = Counter()
        self._dice = {}

    def dice(self, name):
        """Each path has dice of its own, so that the order in which paths are served does not matter."""
        return self._dice.setdefault(name, Random(f"{self.seed} {name}"))

    def strikes(self, dice, fault, chance):
        struck = dice.random() < chance and self.stormy
        self.dealt[fault] += struck
        return struck

    def delay(self, dice):
        return dice.uniform(0.5, 4) if self.strikes(dice, "delayed", 0.03) else dice.uniform(0, 0.01)


class BadNetwork:
    generation = 0

    def __init__(self, broker, weather, name):
        self.connected = True
        self._broker = broker
        self._weather = weather
        self._name = name

    def kill(self):
        self.connected = False

    async def publish(self, subject, data):
        if self.connected:
            await self._broker.publish(subject, data)

    async def subscribe(self, subject, handler, *, group=None):
        weather, dice = self._weather, self._weather.dice(f"{self._name} {subject}")

        def arrive(data):
            if self.connected:
                handler(data)

        def travel(data):
            if not weather.strikes(dice, "dropped", 0.03):
                for _ in range(1 + weather.strikes(dice, "repeated", 0.05)):
                    asyncio.get_running_loop().call_later(weather.delay(dice), arrive, data)

        return await self._broker.subscribe(subject, travel, group=group)

    def stream(self, spec):
        return _BadStream(self._broker.stream(spec), self, self._weather, f"{self._name} {spec.name}")

    def queue(self, spec):
        return self._broker.queue(spec)


class _BadStream:
    def __init__(self, stream, network, weather, name):
        self._stream = stream
        self._network = network
        self._weather = weather
        self._dice = weather.dice(name)

    async def append_all(self, appends):
        """One by one, so that each meets weather of its own."""

        async def attempt(key, data, after):
            try:
                return await self.append(key, data, after=after)
            except BrokerError as error:
                return error

        return await asyncio.gather(*(attempt(*append) for append in appends))

    def __getattr__(self, method):
        async def call(*arguments, **options):
            # A failed probe counts as an outage, which holds off every deadline and would hide their faults.
            shaky = method != "last_seq"
            await self._travel("request lost", shaky)
            try:
                return await getattr(self._stream, method)(*arguments, **options)
            finally:
                await self._travel("answer lost", shaky)

        return call

    async def _travel(self, fault, shaky):
        await asyncio.sleep(self._weather.delay(self._dice) / 4 if shaky else 0)
        if not self._network.connected or (shaky and self._weather.strikes(self._dice, fault, 0.01)):
            raise Unavailable(fault)
