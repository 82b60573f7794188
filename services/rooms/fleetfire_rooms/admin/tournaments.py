"""The tournaments, as an operator sees them."""

from fleetfire.protocol.room_code import RoomCode
from fleetfire.server.admin.reports import TournamentReport
from fleetfire.server.broker import Broker
from fleetfire_rooms.organising.tournament_log import TournamentLog
from fleetfire_rooms.storage.records import Damaged, TooNew

_ORDER = ("unreadable", "playing", "open", "finished")


class TournamentList:
    def __init__(self, broker: Broker) -> None:
        self._log = TournamentLog(broker)

    async def reports(self) -> list[TournamentReport]:
        found = [report for code in await self._log.codes() if (report := await self._report(code))]
        return sorted(found, key=lambda report: (_ORDER.index(report.phase), -(report.expires_at or 0)))

    async def _report(self, code: RoomCode) -> TournamentReport | None:
        try:
            tournament = await self._log.find(code)
        except (Damaged, TooNew):
            return TournamentReport(code, "unreadable")
        if tournament is None or tournament.discarded:
            return None
        return TournamentReport(
            code,
            tournament.phase,
            tournament.terms.title,
            tournament.terms.game,
            tournament.terms.format,
            entrants=len(tournament.entrants),
            matches=len(tournament.matches),
            decided=sum(match.decision is not None for match in tournament.matches),
            rooms=tuple(match.room for match in tournament.under_way if match.room),
            expires_at=tournament.expires_at,
        )
