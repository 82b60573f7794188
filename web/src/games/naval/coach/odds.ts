/**
 * The chance that each cell holds a ship, if every fleet that fits the answers so far is as likely as any other.
 *
 * There are too many fleets to count, so some are drawn: first a ship for each hit, then the rest. Each fleet can
 * be drawn in one way only, and is weighted by one over its chance of being drawn. After a gust it also counts for
 * the product of its berths' weights, which `retrace` corrects. Where too few fleets pass that, the product stands.
 */

import { drawWeighted, type Random } from "../../../chance";
import type { NavalRules, Strike } from "../../../protocol";
import { boardOf, type Cell, pointOf } from "../../board";
import type { Gust } from "../logic/battle";
import { HIT_APPEAL, possibleBerths, type Berth as WeightedBerth } from "../logic/whereabouts";
import { hitsAmong } from "../logic/wind";
import { retrace } from "./retrace";

export interface Odds {
  /** Of the cells that are unused. */
  cells: Map<Cell, number>;
  /** The standard error of a chance of one half, which is the largest. */
  error: number;
  /** Whether too few fleets could be followed back through the gusts. */
  isRough: boolean;
}

interface Berth extends WeightedBerth {
  /** How keenly it is drawn. It steers the drawing, not the result. */
  appeal: number;
}

interface Possible {
  /** For each hit, the berths that would explain it. Those with the fewest come first. */
  hits: { cell: number; berths: Berth[] }[];
  /** For each ship, its berths that have never been hit. */
  unhit: Berth[][];
}

// After a gust, the smaller error would take several times the work.
const SMALL_ERROR = 0.01;
const SMALL_ERROR_IN_WIND = 0.015;
// In berths looked at. It bounds the wait under the largest rules, at the price of a larger error.
const MOST_WORK = 20_000_000;
const WORK_OF_A_DRAW = 200;
// For each ship and gust.
const WORK_OF_RETRACING = 30;
const WORK_IN_A_SLICE = 500_000;
// With an error above this, the odds would mislead.
const WORST_ERROR = 0.1;
// Berths' weights that stand uncorrected are estimates too, so it takes a larger loss to call a shot worse.
const ERROR_OF_DRIFT = 0.02;

function possibleAfter(rules: NavalRules, strikes: readonly Strike[], gusts: readonly Gust[]): Possible {
  const board = boardOf(rules);
  const hitCells = new Set(hitsAmong(strikes).map((cell) => board.indexOf(pointOf(cell))));
  const isHit = (cell: number) => hitCells.has(cell);
  const fitting = possibleBerths(rules, strikes, gusts).map((berth) => ({ ...berth, appeal: berth.weight }));
  const unhit = rules.fleet.map((_, ship) => fitting.filter((b) => b.ship === ship && !b.cells.some(isHit)));
  // A ship that explains a hit gives up all the places where it could have lain unhit.
  const givenUp = unhit.map((berths) => berths.reduce((sum, { weight }) => sum + weight, 0));
  const appealOf = ({ ship, cells, weight }: Berth) =>
    (weight * HIT_APPEAL ** cells.filter(isHit).length) / (givenUp[ship] || 1);
  const hits = [...hitCells].map((cell) => {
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
  const fleet: Berth[] = [];
  let [weight, work] = [1, WORK_OF_A_DRAW];

  function place(options: Berth[]) {
    const free = options.filter(({ ship, cells }) => !fleet[ship] && !isAnyTaken(cells, taken));
    const total = free.reduce((sum, { appeal }) => sum + appeal, 0);
    const berth = drawWeighted(free, ({ appeal }) => appeal, random);
    work += options.length;
    weight *= berth ? (berth.weight * total) / berth.appeal : 0;
    if (!berth) return;
    fleet[berth.ship] = berth;
    for (const cell of berth.claimed) taken[cell] = 1;
  }

  for (const { cell, berths } of hits) if (weight && !taken[cell]) place(berths);
  unhit.forEach((berths, ship) => {
    if (weight && !fleet[ship]) place(berths);
  });
  return { fleet, weight, work };
}

/** The weighted fleets that have been drawn. */
class Tally {
  private readonly sums: number[] = [];
  private total = 0;
  private squares = 0;

  add(fleet: readonly Berth[], weight: number) {
    this.total += weight;
    this.squares += weight ** 2;
    for (const berth of fleet)
      for (const cell of berth.cells) this.sums[cell] = (this.sums[cell] ?? 0) + weight;
  }

  chanceOf(cell: number): number {
    return (this.sums[cell] ?? 0) / this.total;
  }

  /** Unequal weights make the fleets worth fewer. After many gusts a weight's square can round to 0. */
  get error(): number {
    return this.squares ? (0.5 * Math.sqrt(this.squares)) / this.total : Infinity;
  }
}

/** Yields between slices of its work. Returns null if it found too few fleets, as after a lie. */
export function* oddsAfter(
  rules: NavalRules,
  strikes: readonly Strike[],
  random: Random,
  gusts: readonly Gust[] = [],
): Generator<null, Odds | null> {
  const { cells, islands } = boardOf(rules);
  const possible = possibleAfter(rules, strikes, gusts);
  const [estimated, retraced] = [new Tally(), new Tally()];
  const smallError = gusts.length > 0 ? SMALL_ERROR_IN_WIND : SMALL_ERROR;
  for (let done = 0; retraced.error > smallError && done < MOST_WORK; ) {
    const drawn = drawFleet(possible, cells.length, random);
    const work = drawn.work + (drawn.weight ? WORK_OF_RETRACING * gusts.length * rules.fleet.length : 0);
    if ((done % WORK_IN_A_SLICE) + work >= WORK_IN_A_SLICE) yield null;
    done += work;
    if (!drawn.weight) continue;
    estimated.add(drawn.fleet, drawn.weight);
    retraced.add(drawn.fleet, drawn.weight * retrace(drawn.fleet, random));
  }
  const isRough = retraced.error > WORST_ERROR;
  const tally = isRough ? estimated : retraced;
  if (tally.error > WORST_ERROR) return null;
  const odds = new Map(cells.map((cell, index) => [cell, tally.chanceOf(index)]));
  for (const cell of [...islands, ...strikes.map(({ cell }) => cell)]) odds.delete(cell);
  return { cells: odds, error: isRough ? Math.hypot(tally.error, ERROR_OF_DRIFT) : tally.error, isRough };
}
