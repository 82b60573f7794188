"""What a run's errors mean, and which setting to raise for each limit that it met."""

from collections.abc import Iterable

from fleetfire.client.errors import Refused
from fleetfire_cli.load.report import LoadReport

_OR_EXEMPT = "or put this machine's address in FLEETFIRE_UNLIMITED_NETWORKS."

# Once one of these is met, no more rooms are opened.
_LIMITS = {
    "room-cap": "The server holds as many rooms as it may. Raise FLEETFIRE_MAX_ROOMS.",
    "store-full": "The server's store is nearly full. Raise FLEETFIRE_STORE_MAX_MB, or give it more disk.",
    "rooms-per-address": (
        f"This address has as many rooms as it may. Raise FLEETFIRE_MAX_ROOMS_PER_ADDRESS, {_OR_EXEMPT}"
    ),
    "creates-per-minute": (
        "This address opened rooms faster than it may. "
        f"Raise FLEETFIRE_CREATE_ROOM_PERMITS_PER_MINUTE, {_OR_EXEMPT}"
    ),
    "connects-per-minute": (
        "This address joined rooms faster than it may. "
        f"Raise FLEETFIRE_CONNECT_PERMITS_PER_MINUTE, {_OR_EXEMPT}"
    ),
    "gateway-full": "A gateway has no room for more sockets. Raise FLEETFIRE_MAX_SOCKETS, or add gateways.",
    "out-of-files": "The generator ran out of open files. Raise its hard limit (ulimit -Hn).",
    "out-of-ports": "This machine ran out of ports. Widen net.ipv4.ip_local_port_range, or add machines.",
}
_OTHERS = {
    "command-rate-limited": (
        "Seats sent faster than they may, and the wait is part of the times above. "
        "Raise FLEETFIRE_MESSAGES_PER_SECOND and FLEETFIRE_MESSAGE_BURST, or lengthen --interval."
    ),
    "close-4029": (
        f"Sockets were refused for coming too fast. Raise FLEETFIRE_CONNECT_PERMITS_PER_MINUTE, {_OR_EXEMPT}"
    ),
    "close-1013": "A gateway was overloaded, or cut off from its rooms. Its log and metrics say which.",
    "http-failed": "Requests for rooms got a server error, or no answer. Try a longer --ramp.",
    "ai-absent": "The AI never came to some rooms. Start an AI replica, or raise FLEETFIRE_AI_MAX_SEATS.",
    "shot-unanswered": "Some shots had no result by the end. They count with the time that they had waited.",
    "room-lost": (
        "Rooms closed in mid-run. If games outlast FLEETFIRE_ROOM_MAX_LIFETIME_MINUTES, raise that. "
        "A server without NATS loses its rooms when it restarts."
    ),
}
# The three limits on an address share one type of problem, as do the room cap and a full store, so only their
# words tell them apart. tests/cli/load/test_engine.py meets each on a real server, and so holds those words.
_RATE_LIMITS = {
    "open rooms": "rooms-per-address",
    "many rooms": "creates-per-minute",
    "many requests": "connects-per-minute",
}

_BUSY_CPU = 0.85
# Lag matters once a player could notice it, and it is a large part of what was measured.
_NOTICEABLE_LAG_MS = 10
_LARGE_PART = 0.5


def kind_of_refusal(refusal: Refused) -> str:
    if refusal.code == "rate-limited":
        return next((kind for words, kind in _RATE_LIMITS.items() if words in str(refusal)), "http-refused")
    if refusal.code == "room-cap":
        return "store-full" if "storage" in str(refusal) else "room-cap"
    return "http-refused"


def limits_met(errors: Iterable[str]) -> bool:
    return any(kind in _LIMITS for kind in errors)


def advise(report: LoadReport) -> list[str]:
    advice = [text for kind, text in (_LIMITS | _OTHERS).items() if kind in report.errors]
    if report.rooms < report.rooms_asked and not report.interrupted:
        advice.insert(0, f"Only {report.rooms:,} of {report.rooms_asked:,} rooms were measured.")
    if report.rooms_not_left:
        advice.append(
            f"{report.rooms_not_left:,} rooms could not be left. "
            "They expire after FLEETFIRE_ROOM_IDLE_TIMEOUT_SECONDS."
        )
    return advice + _on_the_generator(report)


def _on_the_generator(report: LoadReport) -> list[str]:
    lag, latency = report.generator_lag_ms, report.latency_ms
    if report.generator_cpu >= _BUSY_CPU:
        return [
            f"The generator was the bottleneck: it used {report.generator_cpu:.0%} of its one core, so the "
            "server may be faster than this. Share the rooms between several generators."
        ]
    if lag and latency and lag.p99 >= max(_NOTICEABLE_LAG_MS, _LARGE_PART * latency.p99):
        return [
            f"The generator itself ran late, by {lag.p99:.0f} ms at p99, and that is part of the times "
            "above. Give it a core or a machine of its own."
        ]
    return []
