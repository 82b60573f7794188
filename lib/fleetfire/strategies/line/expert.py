"""The `expert` level: it searches further than `hard`, and sets a trap once it knows that it has lost."""

from fractions import Fraction
from random import Random

from fleetfire.games.board import Board
from fleetfire.games.line.path import Path, Stroke, legal_strokes
from fleetfire.games.moves import Draw
from fleetfire.strategies.budget import TimeBudget
from fleetfire.strategies.line.medium import best_in_sight
from fleetfire.strategies.line.opening_book import best_traps, winning_strokes
from fleetfire.strategies.line.search import Search
from fleetfire.strategies.line.view import LineView

# Positions for one decision, which bounds its time and its memory.
MAX_STEPS = 80_000


def expert(view: LineView, rng: Random, budget: TimeBudget) -> Draw:
    board, path = view.rules.board, view.path
    if known := winning_strokes(view.rules, path) or best_traps(view.rules, path):
        return view.draw(rng.choice(known))
    strokes = best_in_sight(board, path)
    rng.shuffle(strokes)
    search = Search(board, MAX_STEPS, budget)
    *_, hopes = strokes, *search.hopes(path, strokes)
    if hopes:
        return view.draw(hopes[0])
    slips = chances_of_a_slip(search, board, path, strokes)
    return view.draw(max(strokes, key=slips.__getitem__))


def chances_of_a_slip(
    search: Search, board: Board, path: Path, strokes: list[Stroke]
) -> dict[Stroke, Fraction]:
    """For each stroke: how many of the replies that look best, two moves deep, throw the win away.

    A reply that the search cannot settle counts as sound.
    """
    slips = dict.fromkeys(strokes, Fraction(0))
    positions = []
    for stroke in strokes:
        after = path.after(stroke)
        replies = best_in_sight(board, after) if any(legal_strokes(board, after)) else []
        positions += [((stroke, Fraction(1, len(replies))), after.after(reply)) for reply in replies]
    for (stroke, chance), we_win in search.settle(positions):
        slips[stroke] += chance * we_win
    return slips
