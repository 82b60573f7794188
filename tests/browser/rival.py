"""The other seat, scripted over a bare socket: cheaper than a second browser, and able to lie."""

import hashlib
import json
from contextlib import suppress
from random import Random
from threading import Semaphore, Thread
from urllib.request import Request, urlopen

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from devtools.waiting import TIMEOUT_SECONDS
from fleetfire.games.catalog import LAYOUTS, resolve_rules
from fleetfire.games.naval.fleet import Defence, commitment_of
from fleetfire.games.naval.placement import random_fleet
from tests.browser.player import FEATURES

SALT = "ab" * 16
BOAT = ["A1", "A2"]
# Two hits win.
TINY = {"size": 5, "fleet": [{"ship": "BOAT", "shape": ["**"]}]}
SECRET = {"round": 1, "salt": SALT, "fleet": [{"ship": "BOAT", "cells": BOAT}]}


class Rival:
    def __init__(self, url, path, **body):
        """Takes the seat that a POST to `path` grants."""
        headers = {"Content-Type": "application/json", **FEATURES}
        request = Request(f"{url}/api/v2/{path}", json.dumps(body).encode(), headers)
        with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
            self.ticket = json.load(response)
        self.code, self.seat = self.ticket["roomCode"], self.ticket["seat"]
        self._address = f"{url.replace('http', 'ws', 1)}/ws/v2/rooms/{self.code}"
        self._last_id = 0
        self.connect()

    def connect(self):
        self._socket = connect(self._address, proxy=None, max_queue=None).__enter__()
        self._send("HELLO", token=self.ticket["token"])
        self.hears("WELCOME")

    def disconnect(self):
        self._socket.close()

    def _send(self, kind, **fields):
        self._socket.send(json.dumps({"v": 2, "type": kind, **fields}))

    def hears(self, kind=None, **fields):
        """Reads on to the first frame with these fields."""
        wanted = {"type": kind, **fields} if kind else fields
        while True:
            frame = json.loads(self._socket.recv(TIMEOUT_SECONDS))
            assert frame["type"] != "ERROR", frame
            if wanted.items() <= frame.items():
                return frame

    def command(self, kind, **fields):
        self._last_id += 1
        self._send(kind, id=self._last_id, **fields)
        return self.hears(seat=self.seat, id=self._last_id)

    def ready(self):
        """With the boat on `BOAT`."""
        self.command("READY", commitment=hashlib.sha256(f"{SALT}|BOAT:{','.join(BOAT)}".encode()).hexdigest())

    def fire(self, cell):
        self.command("FIRE", cells=[cell])

    def answer(self, outcome):
        """Awaits a shot and gives this answer, true or not."""
        self.hears("FIRED")
        self.command("REPORT", results=[{"outcome": outcome, "ship": "BOAT" if outcome == "SUNK" else None}])

    def reveal(self):
        self.command("REVEAL", salt=SALT, fleet=SECRET["fleet"])


def story(player, ticket):
    """The types of a room's events so far."""
    url = f"{player.url}/api/v2/rooms/{ticket['roomCode']}/replay"
    replay = player.page.request.get(url, headers={"Authorization": f"Bearer {ticket['token']}"})
    return [json.loads(line)["type"] for line in replay.text().splitlines()]


def face_rival(player, new_rival, name="Gull", **options):
    """The player hosts a tiny game and has the first shot. Both boats lie on `BOAT`."""
    ticket = player.open_room(name="Heron", rules=TINY, **options)
    rival = new_rival(f"rooms/{ticket['roomCode']}/seats", name=name)
    rival.ready()
    player.sit_at(ticket, SECRET)
    player.press("Ready")
    player.waits_for("Your turn")
    return rival


def trade_shots(player, rival, answers, targets=BOAT):
    """The player fires at A1, A2 and so on. The rival gives these answers, and fires back at `targets`."""
    for index, answer in enumerate(answers):
        player.shoot(f"A{index + 1}")
        rival.answer(answer)
        if answer != "SUNK":
            rival.fire(targets[index])
            rival.hears("REPORTED")


class Sparring(Rival):
    """A guest that plays any naval game by itself: truthfully, at `targets` and then in reading order."""

    def __init__(self, player, game, targets=(), rules=None, secret=None, **options):
        """Opens a verified room, in which `player` can win only if its browser has answered truthfully."""
        ticket = player.open_room(game=game, rules=rules, name="Heron", verified=True, **options)
        super().__init__(player.url, f"rooms/{ticket['roomCode']}/seats", name="Gull")
        self.rules = resolve_rules(game, rules)
        self.fleet = random_fleet(self.rules, Random(1)) if rules else LAYOUTS[game][-1].fleet
        self.targets = targets
        # Released for each gust, once its ships have drifted.
        self.gusts = Semaphore(0)
        self._fired = set()
        self._defence = Defence(self.rules, self.fleet)
        self._thread = Thread(target=self._play)
        player.sit_at(ticket, secret)

    @property
    def cells(self):
        """Where its ships lie now."""
        return [cell for ship in self._defence.fleet for cell in ship.cells]

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.disconnect()
        self._thread.join()

    def _play(self):
        answered = 0
        with suppress(ConnectionClosed):
            for frame in map(json.loads, self._socket):
                assert frame["type"] != "ERROR", frame
                if frame["type"] == "GUST":
                    self._defence.drift(frame["toward"])
                    self.gusts.release()
                if frame.get("seat") == self.seat:
                    answered = frame.get("id") or answered
                if "n" in frame and answered == self._last_id and (reply := self._reply(frame)):
                    self._last_id += 1
                    self._send(reply[0], id=self._last_id, **reply[1])

    def _reply(self, event):
        reveal = "REVEAL", {"salt": SALT, "fleet": [ship.model_dump() for ship in self.fleet]}
        if event["type"] == "FINISHED" and event["winner"] == "host":
            return reveal
        awaited = event["next"]
        match awaited and self.seat in awaited["seats"] and awaited["action"]:
            case "READY":
                return "READY", {"commitment": commitment_of(SALT, self.fleet)}
            case "REVEAL":
                return reveal
            case "REPORT":
                answers = self._defence.answer(awaited["cells"])
                return "REPORT", {"results": [answer.model_dump() for answer in answers]}
            case "FIRE":
                order = dict.fromkeys([*self.targets, *self.rules.board.names])
                cells = [cell for cell in order if cell not in self._fired][: awaited["shots"]]
                self._fired.update(cells)
                return "FIRE", {"cells": cells}
        return None
