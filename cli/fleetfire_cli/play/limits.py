"""The limits on time that can end a game, and an opponent's absence, in words."""

from typing import NamedTuple

from fleetfire import Table
from fleetfire.games.seats import Seat, other
from fleetfire.protocol.events import Expiries
from fleetfire_cli.play import wording
from fleetfire_cli.play.wording import time_left

# An answer or a proof is sent by a program, so one that takes longer than this is late.
_PROMPT_MS = 2_000
_LAST_OF_A_CLOCK_MS = 10_000
_LAST_OF_A_ROUND_MS = 5 * 60_000

_WILL = {
    "READY": "place a fleet",
    "REPORT": "answer your shot",
    "FIRE": "fire",
    "DRAW": "draw",
    "REVEAL": "prove their fleet",
}
_DUTIES = {"READY": "place a fleet", "REPORT": "answer the shot", "REVEAL": "show the fleet"}


class Notice(NamedTuple):
    """A line that stays on show while it is true."""

    style: str
    # With `{left}` for the time until `due`.
    words: str
    due: float = 0
    rival: str = ""

    def text(self, now: float) -> str:
        return self.words.format(left=time_left(self.due - now), rival=self.rival)


class Limits:
    def __init__(self, table: Table, seat: Seat) -> None:
        self._table, self._seat = table, seat
        self.expires = Expiries()

    def countdowns(self, now: float) -> list[str]:
        """For the status line."""
        table, deadline = self._table, self._table.next and self._table.next.deadline
        if table.round.result is not None:
            return []
        if other(self._seat) not in table.players:
            closes = min(filter(None, (self.expires.join, self.expires.round)), default=None)
            return [f"closes in {time_left(closes - now)}"] if closes else []
        if table.opened.pace == "relaxed":
            return [f"{time_left(deadline - now)} to move"] if deadline else []
        clock = [f"clock {time_left(deadline - now)}"] if deadline and table.opened.turn_seconds else []
        return clock + ([f"ends in {time_left(self.expires.round - now)}"] if self.expires.round else [])

    def notice(self, now: float, offline_since: float | None) -> Notice | None:
        table, rival = self._table, other(self._seat)
        if table.closed or rival not in table.players:
            return None
        if table.opened.pace == "relaxed":
            notice = self._absence()
        elif table.round.result is not None:
            notice = None
        elif offline_since is not None:
            notice = self._offline(now, offline_since)
        else:
            notice = self._nearest(now)
        return notice and notice._replace(rival=wording.name_of(table, rival))

    def last_return(self, left_at: float) -> float | None:
        """When a live round is lost, or ends, for this player if it stays away from that moment."""
        table, away_seconds = self._table, self._table.opened.away_seconds
        if not away_seconds:
            return None
        # The time for an answer or a proof stands still meanwhile.
        clock = table.next.deadline if table.next and table.duty not in (None, "REPORT", "REVEAL") else None
        return min(filter(None, (left_at + away_seconds * 1000, clock, self.expires.round)))

    def _absence(self) -> Notice | None:
        table = self._table
        if not wording.is_awaited_and_away(table, other(self._seat)):
            return None
        deed = _WILL.get(table.next.action, "play") if table.next else "see your offer"
        return Notice("title", f"{{rival}} will {deed} when they are back. You can quit until then.")

    def _offline(self, now: float, since: float) -> Notice | None:
        due = self.last_return(since)
        if due is None:
            return None
        if due <= now:
            return Notice(
                "fault", "You were offline for too long. The game is over, unless the server is down."
            )
        return Notice("fault", "You are offline. Unless the server is down, you lose in about {left}.", due)

    def _nearest(self, now: float) -> Notice | None:
        """Of the limits that are now a threat, the one that will strike first."""
        table, rival, threats = self._table, other(self._seat), []
        is_away = rival in table.away
        if is_away and (due := getattr(self.expires, rival)):
            threats.append(Notice("fault", "{rival} is away, and loses in {left} unless back.", due))
        if (due := self.expires.round) and (is_away or due - now <= _LAST_OF_A_ROUND_MS):
            then = "The slower player then loses" if self._has_race else "Nobody then wins"
            threats.append(Notice("fault", f"The round reaches its time limit in {{left}}. {then}.", due))
        if (awaited := table.next) and (due := awaited.deadline):
            is_automatic = awaited.action in ("REPORT", "REVEAL")
            is_late = is_automatic and due - now < table.opened.read_seconds * 1000 - _PROMPT_MS
            if is_late or due - now <= _LAST_OF_A_CLOCK_MS or (is_away and rival in awaited.seats):
                who = "You have" if table.duty else "{rival} is away, and has" if is_away else "{rival} has"
                threats.append(
                    Notice("fault", f"{who} {{left}} to {_DUTIES.get(awaited.action, 'move')}.", due)
                )
        return min(threats, key=lambda threat: threat.due, default=None)

    @property
    def _has_race(self) -> bool:
        is_placing = self._table.next is not None and self._table.next.action == "READY"
        return bool(self._table.opened.turn_seconds) and not is_placing
