"""Turn order and scoring for every naval rule set. The referee never sees a fleet during play."""

from collections.abc import Callable
from random import Random

from msgspec.structs import replace

from fleetfire.games.board import Direction
from fleetfire.games.errors import Illegal, Malformed
from fleetfire.games.facts import Fact, Fired, Gust, Next, Readied
from fleetfire.games.moves import Answer, Fire, Move, Ready, Report, Reveal
from fleetfire.games.naval import announcements
from fleetfire.games.naval.audit import fleet_after, is_honest
from fleetfire.games.naval.placement import packed_fleet
from fleetfire.games.naval.position import NavalPosition, Sea
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.naval.weapons import WEAPONS, strike
from fleetfire.games.naval.wind import first_forecast, forecast_after
from fleetfire.games.referee import Referee, Verdict
from fleetfire.games.seats import SEATS, Seat, other

_Played = tuple[NavalPosition, list[Fact]]


class NavalReferee(Referee[NavalPosition]):
    setup_actions = ("READY",)
    automatic_actions = ("REPORT",)

    def __init__(self, rules: NavalRules) -> None:
        self.rules, self.board, self.first = rules, rules.board, rules.first
        self._ship_names = [ship.ship for ship in rules.fleet]
        self._fleet_cells = rules.fleet_cells
        self._water_cells = self.board.water.bit_count()
        self._largest_salvo = rules.salvo if isinstance(rules.salvo, int) else len(rules.fleet)

    def check_rules(self, checkpoint: Callable[[], None] = lambda: None) -> None:
        packed_fleet(self.rules, checkpoint)

    def start(self, first: Seat, rng: Random | None = None) -> NavalPosition:
        if self.rules.wind is None:
            return NavalPosition(shooter=first)
        assert rng is not None
        return NavalPosition(shooter=first, forecast=first_forecast(rng))

    def forecast(self, position: NavalPosition) -> Direction | None:
        return position.forecast

    def awaited(self, position: NavalPosition) -> Next:
        shooter = position.shooter
        if position.pending:
            return announcements.report_awaited(self.board, other(shooter), position.pending)
        if not (position.host.ready and position.guest.ready):
            return Next(action="READY", seats=[seat for seat in SEATS if not position.sea(seat).ready])
        ammo = self._ammo(position, shooter)
        weapons = None if ammo is None else tuple(w for w in WEAPONS if self.rules.price(w) <= ammo)
        return announcements.shot_awaited(shooter, self._shots(position), weapons)

    def check(self, move: Move) -> None:
        if isinstance(move, Fire):
            self._check_fire(move)
        elif isinstance(move, Report):
            self._check_report(move)
        elif not isinstance(move, Ready | Reveal):
            raise Malformed("That move belongs to another game.")

    def check_provable(self, move: Move) -> None:
        if isinstance(move, Ready) and move.commitment is None:
            raise Malformed("In a verified room, READY needs a commitment.")

    def play(self, position: NavalPosition, seat: Seat, move: Move, rng: Random) -> _Played:
        if isinstance(move, Fire):
            return self._fire(position, seat, move)
        if isinstance(move, Report):
            position, facts = self._report(position, seat, move)
            return self._count_turn(position, seat, facts, rng) if position.forecast else (position, facts)
        if not isinstance(move, Ready):
            raise Illegal("A fleet is revealed only when the round is over.")
        if position.sea(seat).ready:
            raise Illegal("Your fleet is already placed.")
        position = replace(position, **{seat: Sea(ready=True, commitment=move.commitment)})
        return position, [Readied(seat=seat, commitment=move.commitment)]

    def verdict(self, position: NavalPosition) -> Verdict | None:
        if position.pending:
            return None
        ships = len(self._ship_names)
        for seat in SEATS:
            sea = position.sea(seat)
            if sea.misses.bit_count() > self._water_cells - self._fleet_cells:
                return Verdict(other(seat), "cheated")
            if len(sea.hits) >= self._fleet_cells or (len(sea.sinkings) >= ships and sea.ships_lost >= ships):
                return Verdict(other(seat), "sunk")
        # The turn passes to a seat that cannot pay only when the other cannot either.
        if self._ammo(position, position.shooter) == 0:
            lead = len(position.guest.hits) - len(position.host.hits)
            return Verdict(None if lead == 0 else "host" if lead > 0 else "guest", "out_of_ammo")
        return None

    def has_committed(self, position: NavalPosition, seat: Seat) -> bool:
        return position.sea(seat).commitment is not None

    def audit(self, position: NavalPosition, seat: Seat, reveal: Reveal) -> bool:
        if not position.sea(seat).ready:
            raise Illegal("You placed no fleet in this round.")
        return is_honest(self.rules, position.sea(seat), reveal)

    def is_beaten(self, position: NavalPosition, seat: Seat, reveal: Reveal) -> bool:
        unanswered = position.pending if seat != position.shooter else ()
        struck = {*position.sea(seat).hits, *unanswered}
        fleet = fleet_after(self.rules, position.sea(seat), reveal.fleet) or reveal.fleet
        return all(self.board.index(cell) in struck for ship in fleet for cell in ship.cells)

    def give_turn(self, position: NavalPosition, seat: Seat) -> NavalPosition:
        """Let a seat fire out of turn, or after the end, to measure its attack. No room does this."""
        if self.rules.wind:
            # The wind does not wait for the other seat's turns.
            position = replace(position, **{seat: replace(position.sea(seat), turns=self.rules.wind.every)})
        return replace(position, shooter=seat)

    def shots_to_sink(self, position: NavalPosition, seat: Seat) -> int | None:
        """How many cells the seat has struck, once they include the whole of the enemy's fleet."""
        sea = position.sea(other(seat))
        swept = sum(misses.bit_count() for _, misses, _ in sea.gusts)
        return sea.struck.bit_count() + swept if len(sea.hits) >= self._fleet_cells else None

    def _check_fire(self, fire: Fire) -> None:
        aimed = self.board.mask(fire.cells)
        if aimed.bit_count() < len(fire.cells):
            raise Malformed("A salvo cannot name a cell twice.")
        if aimed & self.board.islands:
            raise Malformed(f"{self.board.cells(aimed & self.board.islands)[0]} is an island.")
        if fire.weapon not in (None, "gun"):
            if self.rules.ammo is None:
                raise Malformed(f"These rules have no {fire.weapon}.")
            if len(fire.cells) > 1:
                raise Malformed(f"Aim the {fire.weapon} at one cell.")
        if len(fire.cells) > self._largest_salvo:
            raise Malformed(f"These rules allow {_shots_in_words(self._largest_salvo)} a turn at most.")

    def _check_report(self, report: Report) -> None:
        if self.rules.ammo is None and len(report.results) > self._largest_salvo:
            raise Malformed("That is more results than a turn has shots.")
        for answer in report.results:
            if answer.outcome == "SUNK" and self.rules.announce == "hit":
                raise Malformed("These rules report no sinking: answer HIT.")
            if answer.outcome == "SUNK" and self.rules.announce == "ship":
                if answer.ship not in self._ship_names:
                    raise Malformed(f"SUNK must name one of {', '.join(self._ship_names)}.")
            elif answer.ship is not None:
                raise Malformed("A ship is named only with SUNK, and only where the rules announce it.")

    def _fire(self, position: NavalPosition, seat: Seat, fire: Fire) -> _Played:
        if not (position.host.ready and position.guest.ready):
            raise Illegal("Both fleets must be placed before the first shot.")
        if position.pending or seat != position.shooter:
            raise Illegal("It is not your turn to fire.")
        sea = position.sea(other(seat))
        aimed = tuple(map(self.board.index, fire.cells))
        for cell, index in zip(fire.cells, aimed, strict=True):
            if sea.misses >> index & 1 or index in sea.hits:
                raise Illegal(f"You have already fired at {cell}.")
        if len(aimed) > 1 and len(aimed) > (shots := self._shots(position)):
            raise Illegal(f"You have {_shots_in_words(shots)} this turn.")
        ammo = self._ammo(position, seat)
        if ammo is None:
            return replace(position, pending=aimed), [announcements.fired(self.board, seat, aimed)]

        weapon = fire.weapon or "gun"
        cost = self.rules.price(weapon) * len(aimed)
        if cost > ammo:
            raise Illegal(f"The {weapon} costs {cost}, and you have {ammo} left.")
        cells, aflame, still_burning = strike(self.board, sea, list(aimed), weapon)
        sea = replace(sea, spent=sea.spent + cost, burning=still_burning)
        names, burns = [self.board.names[index] for index in cells], self.board.cells(aflame) or None
        fired = Fired(seat=seat, cells=names, weapon=weapon, aflame=burns, ammo=ammo - cost)
        return replace(position, pending=tuple(cells), aflame=aflame, **{other(seat): sea}), [fired]

    def _report(self, position: NavalPosition, seat: Seat, report: Report) -> _Played:
        if not position.pending or seat == position.shooter:
            raise Illegal("There is no shot for you to answer.")
        if len(report.results) != len(position.pending):
            raise Illegal(f"Give one result for each of the {_shots_in_words(len(position.pending))}.")
        sea = position.sea(seat)
        results = []
        for index, answer in zip(position.pending, report.results, strict=True):
            sea = _answered(sea, index, answer, position.aflame)
            results.append((self.board.names[index], answer.outcome, answer.ship))
        position = replace(position, pending=(), aflame=0, **{seat: sea})
        shooter = position.shooter if self._shoots_again(report) else seat
        if self._ammo(position, shooter) == 0:
            shooter = other(shooter)
        return replace(position, shooter=shooter), [announcements.reported(seat, tuple(results))]

    def _count_turn(self, position: NavalPosition, defender: Seat, facts: list[Fact], rng: Random) -> _Played:
        """A gust blows once both seats have had their turns, unless the last has ended the round."""
        wind, toward, sea = self.rules.wind, position.forecast, position.sea(defender)
        assert wind and toward
        position = replace(position, **{defender: replace(sea, turns=sea.turns + 1)})
        if min(position.host.turns, position.guest.turns) < wind.every or self.verdict(position):
            return position, facts
        forecast = forecast_after(toward, rng) if len(sea.gusts) + 1 < wind.gusts else None
        seas = {seat: self._swept(position.sea(seat), toward) for seat in SEATS}
        return replace(position, forecast=forecast, **seas), [*facts, Gust(toward=toward, forecast=forecast)]

    def _swept(self, sea: Sea, toward: Direction) -> Sea:
        # A fire that had nowhere left to spread stays out, though its neighbours are open again.
        burning = sea.burning & self.board.with_sides(self.board.water & ~sea.struck)
        gusts = (*sea.gusts, (toward, sea.misses, len(sea.hits)))
        return replace(sea, misses=0, burning=burning, gusts=gusts, turns=0)

    def _shoots_again(self, report: Report) -> bool:
        if self.rules.again == "never":
            return False
        earning = ("HIT", "SUNK") if self.rules.again == "hit" else ("SUNK",)
        return any(answer.outcome in earning for answer in report.results)

    def _ammo(self, position: NavalPosition, seat: Seat) -> int | None:
        return None if self.rules.ammo is None else self.rules.ammo - position.sea(other(seat)).spent

    def _shots(self, position: NavalPosition) -> int:
        own, enemy = position.sea(position.shooter), position.sea(other(position.shooter))
        match self.rules.salvo:
            case "enemy_ships":
                shots = len(self._ship_names) - enemy.ships_lost
            case "own_ships":
                shots = len(self._ship_names) - own.ships_lost
            case "desperation":
                shots = 1 + own.ships_lost
            case _:
                shots = self._largest_salvo
        unused = self._water_cells - enemy.misses.bit_count() - len(enemy.hits)
        return min(shots, unused, self._ammo(position, position.shooter) or shots)


def _answered(sea: Sea, index: int, answer: Answer, aflame: int) -> Sea:
    if answer.outcome == "MISS":
        return replace(sea, misses=sea.misses | 1 << index)
    sinkings = (*sea.sinkings, (index, answer.ship)) if answer.outcome == "SUNK" else sea.sinkings
    return replace(sea, hits=(*sea.hits, index), sinkings=sinkings, burning=sea.burning | aflame & 1 << index)


def _shots_in_words(count: int) -> str:
    return "1 shot" if count == 1 else f"{count} shots"
