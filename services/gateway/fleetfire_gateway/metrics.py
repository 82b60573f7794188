"""What a gateway counts. Every label comes from a fixed list, never from what a client sent."""

from collections.abc import Iterable

from prometheus_client import Counter, Gauge, Histogram

from fleetfire.protocol.closes import Close
from fleetfire.server.telemetry.buckets import LATENCY_BUCKETS

COMMAND_SECONDS = Histogram(
    "fleetfire_command_duration_seconds",
    "Time from passing a command on to its answer, retries included.",
    buckets=LATENCY_BUCKETS,
)
SOCKET_CAP = Gauge("fleetfire_sockets_limit", "The most sockets that this gateway holds.")
SOCKETS_MOVED = Counter("fleetfire_sockets_moved_total", "Sockets sent away, to even the gateways out.")
REPLICAS = Gauge("fleetfire_rooms_replicas", "Rooms replicas that this gateway can hear.")
SYNCS = Counter("fleetfire_syncs_total", "Times that rooms was asked for events that may have been missed.")

_SOCKETS = Gauge("fleetfire_sockets", "Open WebSockets.", ["protocol"])
_RECEIVED = Counter("fleetfire_frames_received_total", "Frames from clients.", ["protocol", "type"])
_SENT = Counter("fleetfire_frames_sent_total", "Frames to clients.", ["protocol"])
_CLOSES = Counter("fleetfire_socket_closes_total", "WebSockets that have ended.", ["protocol", "code"])
_RESPONSES = Counter("fleetfire_http_responses_total", "HTTP responses.", ["code"])

# 1005 is a client's close with no code, and 1006 a connection that was lost.
_CLOSE_CODES = (*map(int, Close), 1005, 1006)
_STATUSES = (200, 201, 204, 304, 400, 401, 404, 405, 408, 409, 413, 429, 500, 503)


def _series(counter: Counter, codes: Iterable[int], *labels: str) -> dict[int | None, Counter]:
    return {code: counter.labels(*labels, code or "other") for code in (*codes, None)}


_BY_STATUS = _series(_RESPONSES, _STATUSES)


def count_response(status: int) -> None:
    _BY_STATUS.get(status, _BY_STATUS[None]).inc()


class SocketMetrics:
    def __init__(self, protocol: str, frame_types: Iterable[str]) -> None:
        self.protocol = protocol
        self.open = _SOCKETS.labels(protocol)
        self.sent = _SENT.labels(protocol)
        self.received = {kind: _RECEIVED.labels(protocol, kind) for kind in frame_types}
        self.invalid = _RECEIVED.labels(protocol, "invalid")
        self._closes = _series(_CLOSES, _CLOSE_CODES, protocol)

    def count_close(self, code: int) -> None:
        self._closes.get(code, self._closes[None]).inc()
