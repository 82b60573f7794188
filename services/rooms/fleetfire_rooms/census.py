"""The live rooms, counted when Prometheus asks. Each replica counts its own, so the sum is the cluster's."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import get_args

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from fleetfire.clock import Clock
from fleetfire.games.catalog import PRESETS
from fleetfire.games.facts import Action
from fleetfire.protocol.http import Phase
from fleetfire_rooms.cluster.peers import Peers
from fleetfire_rooms.storage.room_log import Store


class Census(Collector):
    def __init__(self, store: Store, peers: Peers, clock: Clock) -> None:
        self._store = store
        self._peers = peers
        self._clock = clock

    def describe(self) -> list[Metric]:
        """No names are claimed, so that several replicas can share a process."""
        return []

    def collect(self) -> Iterator[Metric]:
        now = self._clock()
        rooms = [stored.room for code, stored in self._store.cache.items() if self._peers.owns(code)]

        counts: Counter[tuple[str, str]] = Counter((room.setup.game, room.phase) for room in rooms)
        by_phase = GaugeMetricFamily("fleetfire_rooms", "Live rooms.", labels=["game", "phase"])
        for labels in product(PRESETS, get_args(Phase)):
            by_phase.add_metric(labels, counts[labels])
        yield by_phase

        longest = dict.fromkeys(product(get_args(Action), ("person", "ai")), 0)
        for room in rooms:
            if room.wait and room.full:
                for seat in room.wait.seats:
                    key = (room.wait.action, "ai" if room.player(seat).bot else "person")
                    longest[key] = max(longest[key], now - room.wait.since)
        waits = GaugeMetricFamily(
            "fleetfire_longest_wait_seconds",
            "The longest that a room with two seats has now been waiting.",
            labels=["action", "player"],
        )
        for labels, waited in longest.items():
            waits.add_metric(labels, waited / 1000)
        yield waits
