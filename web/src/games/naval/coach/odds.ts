/**
 * The chance that each cell holds a ship, if every fleet that fits the answers so far is as likely as any other.
 *
 * There are too many fleets to count, so some are drawn: first a ship for each hit, then the rest. Each fleet can
 * be drawn in one way only, and is weighted by one over its chance of being drawn.
 */

import type { Random } from "../../../chance";
import type { NavalRules, Strike } from "../../../protocol";
import { boardOf, type Cell, pointOf } from "../../board";
import { claimedBy } from "../logic/fleet";
import { berths, parseShape } from "../logic/shapes";

export interface Odds {
  /** Of the cells that are unused. */
  cells: Map<Cell, number>;
  /** The standard error of a chance of one half, which is the largest. */
  error: number;
}

/** A cell is its index in `board.cells`. */
interface Berth {
  ship: number;
  cells: number[];
  claimed: number[];
  /** How keenly it is drawn to explain a hit. */
  appeal: number;
}

interface Possible {
  /** For each hit, the berths that would explain it. Those with the fewest come first. */
  hits: { cell: number; berths: Berth[] }[];
  /** For each ship, its berths that have never been hit. */
  unhit: Berth[][];
}

// A standard error of one percentage point.
const ENOUGH_FLEETS = 2500;
// In berths looked at. It bounds the wait under the largest rules, at the price of a larger error.
const MOST_WORK = 20_000_000;
const WORK_OF_A_DRAW = 200;
const WORK_IN_A_SLICE = 500_000;
// With an error above this, the odds would mislead.
const WORST_ERROR = 0.1;
// About how much likelier a berth is for each further hit that it explains. It steers the drawing, not the result.
const HIT_APPEAL = 10;

const knownBerths = new WeakMap<NavalRules, Berth[]>();

function berthsUnder(rules: NavalRules): Berth[] {
  const board = boardOf(rules);
  const indexes = (cells: readonly Cell[]) => cells.map((cell) => board.indexOf(pointOf(cell)));
  const found =
    knownBerths.get(rules) ??
    rules.fleet.flatMap(({ shape }, ship) =>
      berths(parseShape(shape), board).map((cells) => ({
        ship,
        cells: indexes(cells),
        claimed: indexes(claimedBy(rules, cells)),
        appeal: 1,
      })),
    );
  knownBerths.set(rules, found);
  return found;
}

function possibleAfter(rules: NavalRules, strikes: readonly Strike[]): Possible {
  const board = boardOf(rules);
  const struck = new Map(
    strikes.map((strike, turn) => [board.indexOf(pointOf(strike.cell)), { ...strike, turn }]),
  );
  const isHit = (cell: number) => (struck.get(cell)?.outcome ?? "MISS") !== "MISS";

  function fitsAnswers({ ship, cells, claimed }: Berth): boolean {
    const own = cells.flatMap((cell) => struck.get(cell) ?? []).sort((a, b) => a.turn - b.turn);
    const sinking = own.length === cells.length && rules.announce !== "hit" ? own.at(-1) : undefined;
    return (
      own.every((strike) => strike.outcome === (strike === sinking ? "SUNK" : "HIT")) &&
      (!sinking?.ship || sinking.ship === rules.fleet[ship]?.ship) &&
      claimed.filter(isHit).length === own.length
    );
  }

  const fitting = berthsUnder(rules).filter(fitsAnswers);
  const unhit = rules.fleet.map((_, ship) => fitting.filter((b) => b.ship === ship && !b.cells.some(isHit)));
  // A ship that explains a hit gives up all the places where it could have lain unhit.
  const appealOf = ({ ship, cells }: Berth) =>
    HIT_APPEAL ** cells.filter(isHit).length / (unhit[ship]?.length || 1);
  const hits = [...struck.keys()].filter(isHit).map((cell) => {
    const berths = fitting.filter(({ cells }) => cells.includes(cell));
    return { cell, berths: berths.map((berth) => ({ ...berth, appeal: appealOf(berth) })) };
  });
  return { hits: hits.sort((a, b) => a.berths.length - b.berths.length), unhit };
}

function isAnyTaken(cells: readonly number[], taken: Uint8Array): boolean {
  for (const cell of cells) if (taken[cell]) return true;
  return false;
}

/** One attempt at a fleet. Its weight is 0 if it came to a dead end. */
function drawFleet({ hits, unhit }: Possible, area: number, random: Random) {
  const taken = new Uint8Array(area);
  const fleet: (Berth | undefined)[] = [];
  let [weight, work] = [1, WORK_OF_A_DRAW];

  function place(options: Berth[], appeal?: (berth: Berth) => number) {
    const free = options.filter(({ ship, cells }) => !fleet[ship] && !isAnyTaken(cells, taken));
    const total = appeal ? free.reduce((sum, berth) => sum + appeal(berth), 0) : free.length;
    let mark = random() * total;
    const isMarked = (option: Berth) => {
      mark -= appeal?.(option) ?? 1;
      return mark < 0;
    };
    const berth = free.find(isMarked);
    work += options.length;
    weight *= berth ? total / (appeal?.(berth) ?? 1) : 0;
    if (!berth) return;
    fleet[berth.ship] = berth;
    for (const cell of berth.claimed) taken[cell] = 1;
  }

  for (const { cell, berths } of hits) if (weight && !taken[cell]) place(berths, ({ appeal }) => appeal);
  unhit.forEach((berths, ship) => {
    if (weight && !fleet[ship]) place(berths);
  });
  return { fleet, weight, work };
}

/** Yields between slices of its work. Returns null if it found too few fleets, as after a lie. */
export function* oddsAfter(
  rules: NavalRules,
  strikes: readonly Strike[],
  random: Random,
): Generator<null, Odds | null> {
  const { cells } = boardOf(rules);
  const possible = possibleAfter(rules, strikes);
  const sums = cells.map(() => 0);
  let [total, squares, done] = [0, 0, 0];
  // Unequal weights make the fleets that were drawn worth fewer.
  const worth = () => (total ? total ** 2 / squares : 0);
  while (worth() < ENOUGH_FLEETS && done < MOST_WORK) {
    const { fleet, weight, work } = drawFleet(possible, cells.length, random);
    if ((done % WORK_IN_A_SLICE) + work >= WORK_IN_A_SLICE) yield null;
    done += work;
    total += weight;
    squares += weight ** 2;
    for (const berth of fleet) for (const cell of berth?.cells ?? []) sums[cell] = (sums[cell] ?? 0) + weight;
  }
  const error = 0.5 / Math.sqrt(worth());
  if (error > WORST_ERROR) return null;
  const odds = new Map(cells.map((cell, index) => [cell, (sums[index] ?? 0) / total]));
  for (const { cell } of strikes) odds.delete(cell);
  return { cells: odds, error };
}
