"""Answers what gateways ask about tournaments."""

from contextlib import suppress

from fleetfire.clock import Clock, millis
from fleetfire.protocol.features import required_by
from fleetfire.protocol.room_code import RoomCode, room_code_for
from fleetfire.protocol.tournaments import CreateTournament
from fleetfire.server.addresses import client_key
from fleetfire.server.broker import Conflict, NoSpace
from fleetfire.server.refusal import Refusal
from fleetfire.server.rpc import tournament_orders as orders
from fleetfire.server.rpc.messages import AskTournament, OpenTournament, Told
from fleetfire.server.tokens import hash_token
from fleetfire.settings import Settings
from fleetfire_rooms.limits.shared import SharedLimits
from fleetfire_rooms.opening import checked_rules
from fleetfire_rooms.organising.games import Games
from fleetfire_rooms.organising.tournament_log import TournamentLog, no_such_tournament
from fleetfire_rooms.organising.upkeep import Followed, Upkeep
from fleetfire_rooms.storage.records import Damaged
from fleetfire_rooms.tournament.orders import obey
from fleetfire_rooms.tournament.state import Terms, TournamentState
from fleetfire_rooms.tournament.views import describe, place_of, secret_of

DEFAULT_TURN_SECONDS = 60
# Pages ask every second or two, and a description of 496 matches takes milliseconds.
_DESCRIPTIONS_KEPT = 64


class TournamentRequests:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        log: TournamentLog,
        games: Games,
        followed: Followed,
        upkeep: Upkeep,
        limits: SharedLimits,
    ) -> None:
        self._settings = settings
        self._clock = clock
        self._log = log
        self._games = games
        self._followed = followed
        self._upkeep = upkeep
        self._limits = limits
        self._described: dict[RoomCode, tuple[TournamentState, str]] = {}

    async def open(self, request: OpenTournament) -> Told:
        """Tells its code. A repeat of a request gets the tournament that the first opened."""
        for attempt in range(self._settings.room_code_attempts):
            code = room_code_for(request.token_hash, attempt)
            with suppress(Damaged):
                if await self._log.find(code) is None:
                    with suppress(Conflict):
                        await self._log.create(TournamentState(await self._terms(code, request), [], []))
                found = await self._log.find(code)
                if found and found.terms.organiser_hash == request.token_hash and not found.discarded:
                    return Told(code)
        raise Refusal("room-cap", "The server found no free code. Try again.")

    async def answer(self, request: AskTournament) -> Told:
        code, order = request.code, request.order
        tournament = await self._load(request)
        if isinstance(order, orders.Show):
            return Told(self._description(tournament))
        if isinstance(order, orders.Discard) and request.token_hash == tournament.terms.organiser_hash:
            await self.remove(code)
            return Told("")
        # A game that has just ended counts before anything is decided about its entrants.
        asker = tournament.holder_of(request.token_hash)
        is_own = isinstance(order, orders.SetReady)
        games = [m for m in tournament.under_way if not is_own or (asker and asker.id in m.sides)]
        await self._games.attend(tournament, [match for match in games if match.room])

        tournament = await self._log.change(
            code, lambda stored: obey(stored, order, request.token_hash, self._followed.moment(code))
        )
        self._followed.note(tournament)
        if isinstance(order, orders.Admit) and (entrant := tournament.holder_of(order.token_hash)):
            return Told(str(entrant.id))
        if is_own and asker:
            if (match := tournament.game_of(asker.id)) and match.room is None:
                tournament = await self._games.attend(tournament, [match])
            return Told(place_of(tournament, asker.id).model_dump_json())
        return Told("")

    async def remove(self, code: RoomCode) -> None:
        """It works on a damaged tournament and in a full store too."""

        def discard(stored: TournamentState) -> TournamentState:
            return obey(stored, orders.Discard(), stored.terms.organiser_hash, self._followed.moment(code))

        try:
            # Hundreds of replays take seconds to drop, so that is left to the upkeep.
            self._followed.note(await self._log.change(code, discard))
            await self._limits.tournaments.give_back_unknown(code)
        except (Damaged, NoSpace):
            await self._upkeep.remove(code)

    async def _load(self, request: AskTournament) -> TournamentState:
        """A request without one of the tournament's tokens counts against its address, as a guess."""
        found = await self._log.find(request.code)
        if found is None or not (
            found.holder_of(request.token_hash)
            or request.token_hash == found.terms.organiser_hash
            or request.token_hash == hash_token(secret_of(found.terms, "watch"))
        ):
            await self._limits.count_request(request.address)
        if found:
            self._followed.note(found)
        if found is None or found.is_gone(self._clock()):
            raise no_such_tournament()
        return found

    def _description(self, tournament: TournamentState) -> str:
        code = tournament.terms.code
        known = self._described.pop(code, None)
        if known is None or known[0] is not tournament:
            info = describe(tournament)
            known = tournament, info.model_dump_json(exclude_defaults=True)
        if len(self._described) >= _DESCRIPTIONS_KEPT:
            del self._described[next(iter(self._described))]
        self._described[code] = known
        if any(match.called_at for match in tournament.matches):
            return f'{known[1].removesuffix("}")},"now":{self._clock()}}}'
        return known[1]

    async def _terms(self, code: RoomCode, request: OpenTournament) -> Terms:
        settings, limits = self._settings, self._limits
        options = CreateTournament.model_validate_json(request.options)
        client = client_key(request.address, settings.unlimited_networks)
        async with limits.tournaments.unless_held(code):
            await limits.admit_opener(client)
        rules = await checked_rules(options.game, options.rules)
        await limits.tournaments.take(code, client)
        return Terms(
            code=code,
            organiser_hash=request.token_hash,
            opened_at=self._clock(),
            title=options.title or "Tournament",
            game=options.game,
            rules=rules.model_copy(update={"first": "host"}).model_dump_json(),
            requires=tuple(required_by(rules.model_dump())),
            format=options.format,
            turn_ms=millis(options.turn_seconds or DEFAULT_TURN_SECONDS),
            no_show_ms=millis(settings.room_idle_timeout_seconds),
            kept_ms=millis(settings.tournament_retention_hours * 3600),
            client=client,
        )
