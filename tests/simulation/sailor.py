"""A player who follows the protocol to the letter, hangs up on a whim, and writes down all that happens."""

import asyncio

from fleetfire.games.catalog import resolve_rules
from fleetfire.games.naval.fleet import Defence, commitment_of
from fleetfire.games.naval.placement import random_fleet

RULES = {"size": 5, "fleet": [{"ship": "LONG", "shape": ["***"]}, {"ship": "SHORT", "shape": ["**"]}]}
SALT = "5a" * 16


class Sailor:
    def __init__(self, world, name, code, seat, *, falls_asleep_after=None, is_relaxed=False):
        self._world, self.code, self.seat = world, code, seat
        self._token = f"{name} {seat}"
        self._dice = world.weather.dice(self._token)
        self._hang_ups, self._longest_away = (0.15, 12) if is_relaxed else (0.02, 1)
        self._shots_left = falls_asleep_after
        rules = resolve_rules("classic", RULES)
        self._fleet = random_fleet(rules, self._dice)
        self._defence = Defence(rules, self._fleet)
        self._targets = self._dice.sample(rules.board.names, rules.board.area)
        self._answers = None
        self._in_flight = None
        self.sent, self.refused, self.seen = {}, set(), []

    async def play(self):
        attempt = 0
        while not self._has_finished():
            attempt += 1
            wire = self._dice.choice(self._world.gateways).dial(self.code)
            wire.say("HELLO", token=self._token, since=len(self.seen), client=self._token, attempt=attempt)
            await self._use(wire)
            wire.close()
            await asyncio.sleep(self._dice.uniform(0, self._longest_away))

    async def _use(self, wire):
        head = None
        while not self._has_finished():
            frame = await wire.received.get()
            if frame["type"] == "close" or self._world.weather.strikes(self._dice, "hung up", self._hang_ups):
                return
            if frame["type"] == "WELCOME":
                head = frame["head"]
                if self._in_flight and self._in_flight > frame["lastId"]:
                    wire.say(**self.sent[self._in_flight])
            elif frame["type"] == "ERROR":
                self.refused.add(frame["id"])
                self._in_flight = None
            else:
                self._note(frame)
            if len(self.seen) >= head and wire.received.empty() and not self._in_flight:
                await self._act(wire)

    def _note(self, event):
        self.seen.append(event)
        if event["type"] == "FIRED":
            if event["seat"] == self.seat:
                self._targets.remove(event["cells"][0])
            else:
                self._answers = [answer.model_dump() for answer in self._defence.answer(event["cells"])]
        if event.get("seat") == self.seat and event.get("id") == self._in_flight:
            self._in_flight = None

    async def _act(self, wire):
        command = self._choose(self.seen[-1]["next"])
        if command:
            self._in_flight = len(self.sent) + 1
            self.sent[self._in_flight] = command | {"id": self._in_flight}
            await asyncio.sleep(self._dice.uniform(0.1, 0.5))
            wire.say(**self.sent[self._in_flight])

    def _choose(self, awaited):
        if awaited is None or self._shots_left == 0:
            return None
        if self.seat not in awaited["seats"]:
            # Commands that race with the other seat's: chat, and a shot that is probably too early.
            whims = [{"kind": "CHAT", "text": "ahoy"}, {"kind": "FIRE", "cells": self._targets[:1]}]
            return self._dice.choice(whims) if self._targets and self._dice.random() < 0.15 else None
        if awaited["action"] == "FIRE" and self._shots_left is not None:
            self._shots_left -= 1
            if self._shots_left == 0:
                return None
        return {
            "READY": {"kind": "READY", "commitment": commitment_of(SALT, self._fleet)},
            "FIRE": {"kind": "FIRE", "cells": self._targets[:1]},
            "REPORT": {"kind": "REPORT", "results": self._answers},
            "REVEAL": {"kind": "REVEAL", "salt": SALT, "fleet": [ship.model_dump() for ship in self._fleet]},
        }[awaited["action"]]

    def _has_finished(self):
        return any(event["type"] == "FINISHED" for event in self.seen[-8:])
