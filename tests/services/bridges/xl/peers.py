"""Scripted instances of XL-Spaceship, with the habits of the two known ones. They use none of our code."""

import json
import random
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import unquote

import httpx

PROTOCOL = "/xl-spaceship/protocol/game"
CELLS = [f"{row:X}x{column:X}" for row in range(16) for column in range(16)]
# Ships touch, and the last one is mirrored.
CHART = [
    "......55....44..",
    "........5...4.4.",
    "11.11.55....44..",
    "..1..5......4.4.",
    "11.11.55....44..",
    "......3.........",
    ".....3.3........",
    "2222.333........",
    "2....3.3........",
    "2...............",
]

http = httpx.Client(trust_env=False, timeout=60, limits=httpx.Limits(max_keepalive_connections=0))
_numbers = count(1)


class Instance:
    """Plays one game at a time. `tamper(path, reply)` may change a reply: (status, body, headers)."""

    user_id = "bob"
    full_name = "Pilot bob"
    method = "PUT"

    def __init__(self, *, host="127.0.0.1", starts=False, fires=True, tamper=None):
        self.starts, self.fires, self.tamper = starts, fires, tamper
        self.calls, self.answers, self.salvo_sizes, self.breaches = [], [], [], []
        self.game_id = self.won = None
        self.closing = threading.Event()
        self._lock = threading.RLock()
        self._server = ThreadingHTTPServer((host, 0), _handler_for(self))
        self.address = {"hostname": host, "port": self._server.server_port}
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def challenge(self, bridge, **fields):
        body = {"user_id": self.user_id, "full_name": self.full_name, "spaceship_protocol": self.callback()}
        with self._lock:
            reply = http.post(f"{bridge.url}{PROTOCOL}/new", json=body | fields)
            if reply.status_code == 201:
                game = reply.json()
                self._begin(bridge.url, game["game_id"], game["user_id"], game["starting"], game["rules"])
        self.take_turn()
        return reply

    def callback(self):
        return self.address

    def fire(self, *salvo):
        reply = http.request(self.method, f"{self.url}{PROTOCOL}/{self.game_id}", json={"salvo": salvo})
        self.answers.append((salvo, reply))
        return reply

    def take_turn(self):
        if self.fires and self.game_id and self.turn == self.user_id and not self.won:
            threading.Thread(target=self._play_turn, daemon=True).start()

    def afloat(self):
        return sum(not ship <= self.struck for ship in self.ships)

    def shots(self, afloat):
        if self.rules.endswith("-shot"):
            return int(self.rules.removesuffix("-shot"))
        return 6 - afloat if self.rules == "desperation" else afloat

    def _begin(self, url, game_id, rival, turn, rules):
        self.url, self.rival, self.turn, self.rules = url, rival, turn, rules
        self.struck, self.kills, self.won = set(), 0, None
        self.targets = random.Random(1).sample(CELLS, len(CELLS))
        self.ships = [
            {self.cell(r, c) for r, row in enumerate(CHART) for c, mark in enumerate(row) if mark == ship}
            for ship in "12345"
        ]
        self.game_id = game_id

    def cell(self, row, column):
        return f"{row:X}x{column:X}"

    def spell(self, cell):
        return cell

    def _play_turn(self):
        """It never tries a salvo again."""
        with self._lock, suppress(httpx.TransportError):
            while self.turn == self.user_id and not self.won:
                shots = self.shots(self.afloat())
                salvo, self.targets = self.targets[:shots], self.targets[shots:]
                reply = self.fire(*map(self.spell, salvo))
                if reply.status_code != 200:
                    return
                damage = reply.json()
                self.kills += list(damage["salvo"].values()).count("kill")
                self.turn, self.won = damage["game"].get("player_turn"), damage["game"].get("won")

    def serve(self, method, path, body):
        self.calls.append((method, path, body))
        if path == f"{PROTOCOL}/new":
            return self.accept(body)
        if method != self.method:
            return 405, "", {}
        with self._lock:
            if unquote(path) != f"{PROTOCOL}/{self.game_id}" or self.turn != self.rival:
                self.breaches.append("out of turn")
                return self.refuse("Not your turn")
            if len(body["salvo"]) > self.shots(5 - self.kills):
                self.breaches.append("too many shots")
                return self.refuse("More shots than ships alive")
            self.salvo_sizes.append((len(body["salvo"]), self.shots(5 - self.kills)))
            results = {shot: self._strike(shot[0].upper() + "x" + shot[2].upper()) for shot in body["salvo"]}
            again = self.rules == "super-charge" and "kill" in results.values()
            self.turn = self.rival if again else self.user_id
            self.won = None if self.afloat() else self.rival
            game = {"won": self.won} if self.won else {"player_turn": self.turn}
            return 200, {"salvo": self.word(results), "game": game}, {}

    def accept(self, body):
        url = "http://{hostname}:{port}".format(**body["spaceship_protocol"])
        starting = self.user_id if self.starts else body["user_id"]
        game_id = f"match-{self.user_id}-{next(_numbers)}"
        self._begin(url, game_id, body["user_id"], starting, body["rules"])
        game = {"user_id": self.user_id, "full_name": self.full_name, "game_id": game_id}
        return 201, game | {"starting": starting, "rules": self.rules}, {}

    def refuse(self, why):
        return 500, f"Failed to receive salvo: {why}", {}

    def word(self, results):
        return dict(sorted(results.items()))

    def _strike(self, cell):
        ship = next((ship for ship in self.ships if cell in ship and cell not in self.struck), None)
        self.struck.add(cell)
        return "miss" if ship is None else "kill" if ship <= self.struck else "hit"


class PostInstance(Instance):
    """Takes only POST, writes in other cases, swaps the axes, names no rules, and fires too early."""

    user_id = "AI"
    full_name = "AI-1424"
    method = "POST"

    def callback(self):
        return self.address | {"port": str(self.address["port"])}

    def cell(self, row, column):
        return super().cell(column, row)

    def spell(self, cell):
        return cell.lower()

    def accept(self, body):
        _, game, _ = super().accept(body | {"rules": "standard"})
        del game["rules"]
        if self.starts:
            self.take_turn()
            # Long enough for the salvo to be there first.
            self.closing.wait(0.2)
        return 200, game, {}

    def refuse(self, why):
        return 400, {"error_message": why}, {}

    def word(self, results):
        return {shot.lower(): "unknown" if word == "miss" else word.upper() for shot, word in results.items()}


def _handler_for(instance):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply = instance.serve(self.command, self.path, body)
            status, content, headers = instance.tamper(self.path, reply) if instance.tamper else reply
            # Its own salvo races this answer.
            instance.take_turn()
            data = (content if isinstance(content, str) else json.dumps(content)).encode()
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in ({"Content-Length": len(data)} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(data)

        do_PUT = do_POST

        def log_message(self, *_):
            pass

    return Handler
