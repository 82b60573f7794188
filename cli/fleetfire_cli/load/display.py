"""A run as a person reads it: progress on standard error, and then a table."""

import sys
import textwrap
from time import perf_counter

from fleetfire_cli.load.engine import Load
from fleetfire_cli.load.report import LoadReport

# A log gets a line this often, one for each phase, and one for each second of a stall.
_LOGGED_EVERY_SECONDS = 5
_STALL_SECONDS = 1
_WIPE_LINE = "\r\x1b[K"


class Progress:
    def __init__(self) -> None:
        self._in_place = sys.stderr.isatty()
        self._started = self._shown_at = perf_counter()
        self._shots = 0
        self._phase = ""

    def show(self, load: Load) -> None:
        now, tally = perf_counter(), load.tally
        dues = (seat.due for room in load.playing for seat in room.seats if seat.due is not None)
        # After the window, a shot that comes due is not fired.
        waits = [now - due for due in dues if due < min(now - _STALL_SECONDS, tally.ends)]
        is_news = bool(waits) or load.phase != self._phase
        if not (self._in_place or is_news) and now - self._shown_at < _LOGGED_EVERY_SECONDS:
            return
        parts = [
            f"{now - self._started:.0f} s {load.phase}: {len(load.playing):,} rooms",
            f"{(tally.shots - self._shots) / (now - self._shown_at):,.0f} shots/s",
        ]
        if waits:
            parts.append(f"STALLED: {len(waits):,} shots unanswered for up to {max(waits):.0f} s")
        elif latency := tally.from_due.percentiles():
            parts.append(f"p99 {latency.p99:,.1f} ms")
        parts.append(f"{tally.errors.total():,} errors")
        self._shown_at, self._shots, self._phase = now, tally.shots, load.phase
        line = ", ".join(parts)
        sys.stderr.write(_WIPE_LINE + line if self._in_place else line + "\n")
        sys.stderr.flush()

    def clear(self) -> None:
        if self._in_place:
            sys.stderr.write(_WIPE_LINE)
            sys.stderr.flush()


def table(report: LoadReport) -> str:
    pace = f"a shot in each every {report.interval:g} s" if report.interval else "flat out"
    against = f" ({report.ai_rooms:,} against the AI)" if report.ai_rooms else ""
    facts = {
        "Rooms": f"{report.rooms:,}{against} on {report.sockets:,} sockets, {pace}",
        "Measured": f"{report.seconds:,.1f} s{', then interrupted' if report.interrupted else ''}",
        "Shots": f"{report.shots:,}, or {report.shots_per_second:,.1f} a second",
        "Games ended": f"{report.games:,}",
        "Errors": ", ".join(f"{count:,} {kind}" for kind, count in report.errors.items()) or "none",
        "Reconnects": f"{report.reconnects:,}",
        "Generator": f"{report.generator_cpu:.0%} of a core",
    }
    times = {
        "Shot due to result": report.latency_ms,
        "Shot sent to result": report.latency_from_sent_ms,
        "The AI's turn": report.ai_turn_ms,
        "Reconnecting": report.reconnect_ms,
        "Generator's lag": report.generator_lag_ms,
    }
    lines = [f"{name:<13}{value}" for name, value in facts.items()]
    if any(times.values()):
        heads = "".join(f"{head:>10}" for head in ("p50", "p90", "p99", "p99.9", "max"))
        lines += ["", f"{'Milliseconds':<20}{heads}"]
    for name, row in times.items():
        if row:
            figures = "".join(f"{ms:>10,.1f}" for ms in (row.p50, row.p90, row.p99, row.p999, row.max))
            lines.append(f"{name:<20}{figures}")
    for advice in report.advice:
        lines += ["", textwrap.fill(advice, 79, break_long_words=False, break_on_hyphens=False)]
    return "\n".join(lines)
