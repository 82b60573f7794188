"""The other seat, scripted over a bare socket: cheaper than a second browser, and able to lie."""

import hashlib
import json
from urllib.request import Request, urlopen

from websockets.sync.client import connect

from tests.harness.waiting import TIMEOUT_SECONDS

SALT = "ab" * 16
BOAT = ["A1", "A2"]
# Two hits win.
TINY = {"size": 5, "fleet": [{"ship": "BOAT", "shape": ["**"]}]}
SECRET = {"round": 1, "salt": SALT, "fleet": [{"ship": "BOAT", "cells": BOAT}]}


class Rival:
    def __init__(self, url, path, **body):
        """Takes the seat that a POST to `path` grants."""
        request = Request(
            f"{url}/api/v2/{path}", json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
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
