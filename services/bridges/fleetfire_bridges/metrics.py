"""What a bridge counts. Its games are rooms, so the rooms service counts all the rest."""

from prometheus_client import Counter, Gauge

GAMES = Gauge("fleetfire_bridge_games", "Games that this bridge holds.", ["bridge"])
MESSAGES = Counter(
    "fleetfire_bridge_messages_total",
    "Datagrams, frames and requests from a bridge's clients: accepted, invalid, or refused by a limit.",
    ["bridge", "outcome"],
)


class BridgeMetrics:
    def __init__(self, bridge: str) -> None:
        self.games = GAMES.labels(bridge)
        self.accepted = MESSAGES.labels(bridge, "accepted")
        self.invalid = MESSAGES.labels(bridge, "invalid")
        self.refused = MESSAGES.labels(bridge, "refused")
