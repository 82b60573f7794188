"""When a bomb or an incendiary is worth its price, and what to leave to a fire."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from fleetfire.games.board import Mask, indexes
from fleetfire.games.moves import Fire
from fleetfire.strategies.naval.view import NavalView

# The share of the cells still in doubt that a seat expects to strike before it has won.
SHARE_NEEDED = 0.8
# About every second shot beside a hit is another.
LEAD_CHANCE = 0.5


class Blaze(NamedTuple):
    ships: Mask
    """The hits on ships that are on fire, which will sink with no further help."""
    targets: Mask
    """The unused cells, less those that the fire strikes with the next shot anyway."""


class Offer(NamedTuple):
    cells: float
    """How many of the cells in doubt it should clear."""
    fire: Fire


def blaze_of(view: NavalView) -> Blaze:
    board, ships = view.rules.board, view.burning_mask
    targets = view.unused_mask & ~board.with_sides(ships)
    while (grown := board.with_sides(ships) & view.hit_mask) != ships:
        ships = grown
    return Blaze(ships, targets if targets.bit_count() >= view.salvo else view.unused_mask)


def best_weapon(view: NavalView, gun: Fire, rng: Random, *, in_doubt: Mask, leads: Mask) -> Fire:
    """`gun`, or a weapon that clears more cells at a price for each that the seat can keep up.

    `in_doubt` is the cells that may hide a ship, and `leads` those beside a hit that awaits a follow-up.
    """
    if view.ammo is None:
        return gun
    rules, board = view.rules, view.rules.board
    blasts = {index: (board.with_corners(1 << index) & in_doubt).bit_count() for index in indexes(in_doubt)}
    blast = max(blasts.values())
    centre = rng.choice([index for index, cells in blasts.items() if cells == blast])
    unfound = max(0, rules.fleet_cells - view.hit_mask.bit_count())
    hit_chance = min(1, unfound / in_doubt.bit_count())
    if board.mask(gun.cells[:1]) & leads:
        hit_chance = max(hit_chance, LEAD_CHANCE)
    # A fire runs along the rest of the ship, and strikes the water on both sides of it.
    burnt = 2 * rules.fleet_cells / len(rules.fleet) + 2
    bomb = Offer(blast, Fire(cells=[board.names[centre]], weapon="bomb"))
    incendiary = Offer(1 + hit_chance * burnt, Fire(cells=gun.cells[:1], weapon="incendiary"))
    return best_buy(view, gun, (bomb, incendiary), needed=SHARE_NEEDED * in_doubt.bit_count())


def best_buy(view: NavalView, gun: Fire, offers: Iterable[Offer], *, needed: float) -> Fire:
    """`needed` is how many more cells the seat expects to pay for before it has won."""
    # Nothing that is as cheap as the gun can be a waste.
    ammo_per_cell = max(1, (view.ammo or 0) / needed)
    best, gain = gun, len(gun.cells) * (ammo_per_cell - 1)
    for cells, fire in offers:
        weapon = fire.weapon or "gun"
        if weapon in view.weapons and (surplus := cells * ammo_per_cell - view.rules.price(weapon)) > gain:
            best, gain = fire, surplus
    return best
