"""Automatic placement, and the proof that a fleet fits its sea."""

from collections.abc import Callable, Sequence
from random import Random

from fleetfire.games.board import Mask
from fleetfire.games.errors import Malformed
from fleetfire.games.moves import PlacedShip
from fleetfire.games.naval.fleet import claimed_by, fleet_from_masks
from fleetfire.games.naval.rules import NavalRules
from fleetfire.games.naval.shapes import placements, rotations

# Ten ships that may not touch need about 4,000 draws on a sea of 10, so they all but never run out.
MAX_DRAWS = 60_000
# Placements tried by one search. It bounds the time that a stranger's rules can cost a service.
MAX_STEPS = 200_000
# Each is about a millisecond's work at most.
_DRAWS_BETWEEN_LOOKS = 50
_STEPS_BETWEEN_LOOKS = 4_000

# Asked now and then during long work. It may also raise, to abandon the work.
IsLate = Callable[[], bool]


def never_late() -> bool:
    return False


class _OutOfSteps(Exception):
    pass


def random_fleet(
    rules: NavalRules, rng: Random, is_late: IsLate = never_late, *, weighted: Sequence[Sequence[Mask]] = ()
) -> list[PlacedShip]:
    """Uniform over whole legal fleets; for rules too tight to draw one in time, the result of a search.

    `weighted` tilts the draw: it lists each ship's placements, each as many times as it is to count.
    """
    options = weighted or [placements(ship.shape, rules.board) for ship in rules.fleet]
    return fleet_from_masks(
        rules, _draw(rules, rng, options, is_late) or _search_from_anywhere(rules, rng, is_late)
    )


def packed_fleet(rules: NavalRules, checkpoint: Callable[[], object] = never_late) -> list[Mask]:
    """The first legal fleet in reading order. Raises `Malformed` if there is none, or none within reach.

    The answer does not depend on time: `checkpoint` can only abandon the search, by raising.
    """
    sea = f"a sea of {rules.board}"
    options = [list(placements(ship.shape, rules.board)) for ship in rules.fleet]
    for ship, masks in zip(rules.fleet, options, strict=True):
        if not masks:
            raise Malformed(f"{ship.ship} does not fit on {sea}.")
    try:
        found = _search(rules, options, checkpoint) if _has_room(rules) else None
    except _OutOfSteps:
        raise Malformed(f"The fleet is too tight a fit for {sea}. Enlarge it, or drop a ship.") from None
    if found is None:
        raise Malformed(f"The fleet does not fit on {sea}{'' if rules.touching else ' without touching'}.")
    return found


def _has_room(rules: NavalRules) -> bool:
    if rules.touching:
        return rules.fleet_cells <= rules.board.water.bit_count()
    # Ships that do not touch still do not overlap when each, like the sea, grows a cell down and right.
    outlines = (rotations(ship.shape)[0] for ship in rules.fleet)
    grown = ({(r + i, c + j) for r, c in outline for i in (0, 1) for j in (0, 1)} for outline in outlines)
    return sum(map(len, grown)) <= (rules.board.rows + 1) * (rules.board.columns + 1)


def _draw(
    rules: NavalRules, rng: Random, options: Sequence[Sequence[Mask]], is_late: IsLate
) -> list[Mask] | None:
    for draws in range(1, MAX_DRAWS + 1):
        if draws % _DRAWS_BETWEEN_LOOKS == 0 and is_late():
            break
        chosen, taken = [], 0
        for masks in options:
            mask = rng.choice(masks)
            if mask & taken:
                # Moving only this ship would favour fleets whose first ships leave little room.
                break
            chosen.append(mask)
            taken |= claimed_by(rules, mask)
        else:
            return chosen
    return None


def _search_from_anywhere(rules: NavalRules, rng: Random, checkpoint: Callable[[], object]) -> list[Mask]:
    """It goes on however late it is, since anyone could foretell the packed fleet."""
    shuffled = {ship.shape: list(placements(ship.shape, rules.board)) for ship in rules.fleet}
    for masks in shuffled.values():
        rng.shuffle(masks)
    try:
        found = _search(rules, [shuffled[ship.shape] for ship in rules.fleet], checkpoint)
    except _OutOfSteps:
        found = None
    return found or packed_fleet(rules, checkpoint)


def _search(
    rules: NavalRules, options: list[list[Mask]], checkpoint: Callable[[], object]
) -> list[Mask] | None:
    """Backtrack, largest ships first."""
    ships = rules.fleet
    order = sorted(range(len(ships)), key=lambda i: (-ships[i].cell_count, ships[i].shape))
    chosen = [0] * len(ships)
    steps = 0

    def place(depth: int, taken: Mask, previous: int) -> bool:
        nonlocal steps
        if depth == len(order):
            return True
        ship = order[depth]
        # Twins are interchangeable, so the second never tries what the first has passed over.
        start = previous + 1 if depth and ships[order[depth - 1]].shape == ships[ship].shape else 0
        for at in range(start, len(options[ship])):
            steps += 1
            if steps > MAX_STEPS:
                raise _OutOfSteps
            if steps % _STEPS_BETWEEN_LOOKS == 0:
                checkpoint()
            mask = chosen[ship] = options[ship][at]
            if not mask & taken and place(depth + 1, taken | claimed_by(rules, mask), at):
                return True
        return False

    return chosen if place(0, 0, 0) else None
