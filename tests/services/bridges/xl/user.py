"""A bridge in a process of its own, and the person who calls its `/user` routes."""

from devtools import Fleetfire, wait_until
from tests.services.bridges.xl.peers import CELLS, http

ALICE = ["--user-id", "alice", "--full-name", "Pilot alice"]


class Bridge(Fleetfire):
    def __init__(self, cluster, name, *flags, **settings):
        super().__init__("bridge xl", name=name, server=cluster.url, flags=flags, settings=settings)
        self.address = {"hostname": "127.0.0.1", "port": self.port}

    def user(self, method, path, body=None, **options):
        return http.request(method, f"{self.url}/xl-spaceship/user/{path}", json=body, **options)

    def challenge(self, peer, **fields):
        """The new game's id."""
        reply = self.user("POST", "game/new", peer.address | fields)
        assert reply.status_code == 200, reply.text
        return reply.json()["game_id"]

    def look(self, game_id):
        return self.user("GET", f"game/{game_id}/status").json()

    def listed(self, game_id):
        return next(game for game in self.user("GET", "games").json()["games"] if game["game_id"] == game_id)

    def fire(self, game_id, *salvo):
        return self.user("PUT", f"game/{game_id}/fire", {"salvo": salvo})

    def ending(self, game_id):
        wait_until(lambda: "won" in self.look(game_id)["game"], timeout=120)
        return self.look(game_id)

    def cells(self, game_id, mark, side="self"):
        marks = "".join(self.look(game_id)[side]["board"])
        return [cell for cell, found in zip(CELLS, marks, strict=True) if found == mark]
