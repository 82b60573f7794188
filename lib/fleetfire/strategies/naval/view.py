"""What a seat knows of the enemy's sea."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from fleetfire.games.board import Cell, Direction, Mask
from fleetfire.games.facts import Fact, Fired, Gust, Next, Reported, Result
from fleetfire.games.moves import Weapon
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.seats import Seat

# Enough to be sure of a habit, and few enough to follow an opponent who changes it.
REMEMBERED_ROUNDS = 4


@dataclass(frozen=True)
class NavalView:
    """Immutable, and made of public facts only. Lists of cells run by row and then by column."""

    rules: NavalRules
    seat: Seat
    shots: tuple[Result, ...] = ()
    """Every cell that this seat has struck, with its answer, in the order answered."""
    salvo: int = 0
    """The most cells that it may fire at now: 0 when it is not its turn."""
    weapons: tuple[Weapon, ...] = ()
    """What it may fire now."""
    ammo: int | None = None
    """What it has left. None: shots are free."""
    earlier: tuple[tuple[Result, ...], ...] = ()
    """Its `shots` in the latest rounds before this one, oldest first."""
    _aflame: Mask = 0
    forecast: Direction | None = None
    """Where the next gust will blow, if one is to come."""
    gusts: tuple[tuple[Direction, int], ...] = ()
    """Where each gust has blown, and how many of `shots` came before it."""
    # Its own turns since the last gust.
    _turns: int = 0

    def after(self, fact: Fact, awaited: Next | None) -> Self:
        """The view once a fact is known. Give it every event of a round: `view.after(event, event.next)`."""
        shots, ammo, aflame = self.shots, self.ammo, self._aflame
        forecast, gusts, turns = self.forecast, self.gusts, self._turns
        if isinstance(fact, Fired) and fact.seat == self.seat:
            ammo = fact.ammo
            aflame |= self.rules.board.mask(fact.aflame or ())
        elif isinstance(fact, Reported) and fact.seat != self.seat:
            shots += tuple(fact.results)
            turns += forecast is not None
        elif isinstance(fact, Gust):
            forecast, gusts, turns = fact.forecast, (*gusts, (fact.toward, len(shots))), 0
            aflame = self.burning_mask
        salvo = 0
        weapons: tuple[Weapon, ...] = ()
        if awaited and awaited.action == "FIRE" and self.seat in awaited.seats:
            salvo, weapons = awaited.shots or 1, tuple(awaited.weapons or ["gun"])
        return replace(
            self,
            shots=shots,
            salvo=salvo,
            weapons=weapons,
            ammo=ammo,
            _aflame=aflame,
            forecast=forecast,
            gusts=gusts,
            _turns=turns,
        )

    @property
    def turns_to_gust(self) -> int | None:
        """The turns that it must yet have before the next gust can blow. None if no gust is to come."""
        return max(self.rules.wind.every - self._turns, 0) if self.rules.wind and self.forecast else None

    @property
    def unused(self) -> list[Cell]:
        return self.rules.board.cells(self.unused_mask)

    @property
    def hits(self) -> list[Cell]:
        """Those on sunk ships too."""
        return self.rules.board.cells(self.hit_mask)

    @property
    def misses(self) -> list[Cell]:
        """Those since the last gust."""
        return self.rules.board.cells(self.miss_mask)

    @property
    def burning(self) -> list[Cell]:
        """The hits from which fire will spread with the next shot."""
        return self.rules.board.cells(self.burning_mask)

    @property
    def progress(self) -> int:
        """Differs at each of the seat's turns in a round."""
        return len(self.shots)

    @property
    def remembered(self) -> tuple[tuple[Result, ...], ...]:
        """The next round's `earlier`."""
        return (*self.earlier, self.shots)[-REMEMBERED_ROUNDS:] if self.shots else self.earlier

    @property
    def burning_mask(self) -> Mask:
        return self._aflame & self.hit_mask & self.rules.board.with_sides(self.unused_mask)

    @cached_property
    def hit_mask(self) -> Mask:
        return self.rules.board.mask(shot.cell for shot in self.shots if shot.outcome != "MISS")

    @property
    def standing(self) -> tuple[Result, ...]:
        """Its `shots`, less the misses that a gust has swept away."""
        if not self.gusts:
            return self.shots
        swept = self.gusts[-1][1]
        return (*(shot for shot in self.shots[:swept] if shot.outcome != "MISS"), *self.shots[swept:])

    @cached_property
    def miss_mask(self) -> Mask:
        return self.rules.board.mask(shot.cell for shot in self.standing if shot.outcome == "MISS")

    @property
    def unused_mask(self) -> Mask:
        return self.rules.board.water & ~(self.hit_mask | self.miss_mask)
