"""What operators see of tournaments. The log holds no name and no title."""

from collections import Counter as Tally
from collections.abc import Iterable
from typing import get_args

import structlog
from prometheus_client import Counter, Gauge

from fleetfire.protocol.tournaments import Decision, Format, TournamentPhase
from fleetfire_rooms.tournament.state import TournamentState

log = structlog.get_logger(__name__)

_KEPT = Gauge("fleetfire_tournaments", "This replica's tournaments, as of its last sweep.", ["phase"])
_OPENED = Counter("fleetfire_tournaments_opened_total", "Tournaments opened.", ["format"])
_DECIDED = Counter("fleetfire_tournament_matches_total", "Matches decided, by how.", ["decision"])

for _metric, _labels in ((_KEPT, TournamentPhase), (_OPENED, Format), (_DECIDED, Decision)):
    for _label in get_args(_labels):
        _metric.labels(_label)


def note_change(before: TournamentState | None, after: TournamentState) -> None:
    code = after.terms.code
    if before is None:
        _OPENED.labels(after.terms.format).inc()
        log.info("tournament opened", tournament=code, game=after.terms.game, format=after.terms.format)
        return
    earlier = {match.id: (match.decision, match.winner) for match in before.matches}
    for match in after.matches:
        if match.decision and earlier.get(match.id) != (match.decision, match.winner):
            _DECIDED.labels(match.decision).inc()
    if after.discarded and not before.discarded:
        log.info("tournament removed", tournament=code)
    elif after.phase != before.phase:
        log.info(f"tournament {after.phase}", tournament=code, entrants=len(after.entrants))


def count_kept(tournaments: Iterable[TournamentState]) -> None:
    counts = Tally(tournament.phase for tournament in tournaments)
    for phase in get_args(TournamentPhase):
        _KEPT.labels(phase).set(counts[phase])
