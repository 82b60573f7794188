/**
 * Where each ship can lie, from the answers alone. A cell is its index in `board.cells`.
 *
 * A ship that has not been hit drifts from berth to berth, and each shot rules out the berths that it strikes at the
 * time. So the gusts come down to a weight for each berth. The weights are estimates, since unseen ships hold each
 * other up. But no berth in which a ship can lie is ever left out.
 */

import type { NavalRules, Strike } from "../../../protocol";
import { boardOf, type Cell, pointOf } from "../../board";
import type { Gust } from "./battle";
import { claimedBy } from "./fleet";
import { berths, parseShape } from "./shapes";
import { downwind, hitsAmong } from "./wind";

export interface Berth {
  /** Its place in the rules' fleet. */
  ship: number;
  cells: number[];
  claimed: number[];
  /** How likely the ship was to get there. 1 before any gust. */
  weight: number;
  /** The ways in which the last gust may have left it there. */
  arrivals: Arrival[];
}

export interface Arrival {
  from: Berth;
  /** A ship is stopped by its anchor or by what is known, and held by an unseen ship on the cells `ahead`. */
  how: "drifted" | "stopped" | "held";
  ahead: number[];
  /** The estimated chance of this, for a ship that lay on `from`. */
  chance: number;
}

// About how much likelier a berth is for each hit that it explains.
export const HIT_APPEAL = 10;
// The bounds on the chance of being held up by an unseen ship, where that can happen at all.
const LEAST_HELD = 0.005;
const MOST_HELD = 0.9;
// Both seas of a round with the most gusts.
const MOST_REMEMBERED = 64;

const remembered = new WeakMap<NavalRules, Map<string, Berth[]>>();

/** The berths that fit the answers. `strikes` are all hits, and the misses since the last gust. */
export function possibleBerths(
  rules: NavalRules,
  strikes: Iterable<Strike>,
  gusts: readonly Gust[],
): Berth[] {
  const board = boardOf(rules);
  const struck = new Map(
    [...strikes].map((strike, turn) => [board.indexOf(pointOf(strike.cell)), { ...strike, turn }]),
  );
  const isHit = (cell: number) => (struck.get(cell)?.outcome ?? "MISS") !== "MISS";
  const sunk = new Set([...struck.values()].flatMap(({ ship }) => ship ?? []));
  return berthsAfter(rules, gusts).filter(({ ship, cells, claimed }) => {
    const own = cells.flatMap((cell) => struck.get(cell) ?? []).sort((a, b) => a.turn - b.turn);
    const sinking = own.length === cells.length && rules.announce !== "hit" ? own.at(-1) : undefined;
    const name = rules.fleet[ship]?.ship ?? "";
    return (
      own.every((strike) => strike.outcome === (strike === sinking ? "SUNK" : "HIT")) &&
      (!sinking?.ship || sinking.ship === name) &&
      claimed.filter(isHit).length === own.length &&
      (sinking !== undefined || !sunk.has(name))
    );
  });
}

/** The water in which no ship can lie. */
export function emptyWater(rules: NavalRules, strikes: Iterable<Strike>, gusts: readonly Gust[]): Cell[] {
  const { cells, islands } = boardOf(rules);
  const held = new Set(possibleBerths(rules, strikes, gusts).flatMap((berth) => berth.cells));
  return cells.filter((cell, index) => !held.has(index) && !islands.has(cell));
}

function berthsAfter(rules: NavalRules, gusts: readonly Gust[]): Berth[] {
  const known = remembered.get(rules) ?? new Map<string, Berth[]>();
  remembered.set(rules, known);
  const key = JSON.stringify(gusts.map(({ toward, strikes }) => [toward, ...strikes.values()]));
  const last = gusts.at(-1);
  const found =
    known.get(key) ??
    (last
      ? carried(rules, possibleBerths(rules, last.strikes.values(), gusts.slice(0, -1)), last)
      : rules.fleet.flatMap(({ shape }, ship) =>
          berths(parseShape(shape), boardOf(rules)).map((cells) => berthOn(rules, ship, cells)),
        ));
  if (known.size >= MOST_REMEMBERED) known.clear();
  known.set(key, found);
  return found;
}

function indexesOf(rules: NavalRules, cells: readonly Cell[]): number[] {
  const board = boardOf(rules);
  return cells.map((cell) => board.indexOf(pointOf(cell))).sort((a, b) => a - b);
}

function berthOn(rules: NavalRules, ship: number, cells: readonly Cell[]): Berth {
  const claimed = indexesOf(rules, claimedBy(rules, cells));
  return { ship, cells: indexesOf(rules, cells), claimed, weight: 1, arrivals: [] };
}

/** A berth in a gust. */
interface Course {
  from: Berth;
  /** Null if its ship is sure to stay. */
  to: Berth | null;
  /** How likely its ship is to be there, but for a factor. */
  odds: number;
  /** The chance that it stays. */
  staying: number;
}

function carried(rules: NavalRules, before: Berth[], { toward, strikes }: Gust): Berth[] {
  const board = boardOf(rules);
  const hitCells = hitsAmong(strikes.values());
  const [hits, inTheWay] = [new Set(hitCells), new Set(claimedBy(rules, hitCells))];
  const fleet: Course[][] = rules.fleet.map(() => []);
  for (const from of before) {
    const cells = from.cells.map((index) => board.cells[index] ?? "");
    const hit = cells.filter((cell) => hits.has(cell)).length;
    const next = hit ? null : downwind(board, cells, toward);
    const to = next?.every((cell) => !inTheWay.has(cell)) ? berthOn(rules, from.ship, next) : null;
    fleet[from.ship]?.push({ from, to, odds: from.weight * HIT_APPEAL ** hit, staying: to ? 0 : 1 });
  }
  // A ship that is held up holds up the next, and the queue can be as long as the fleet.
  for (let queue = 1; queue < fleet.length; queue++) if (!holdUp(fleet, board.cells.length)) break;

  const after = new Map<string, Berth>();
  function arrive(berth: Berth, arrival: Arrival) {
    if (arrival.chance === 0) return;
    const key = `${berth.ship} ${berth.cells}`;
    const reached = after.get(key) ?? { ...berth, weight: 0, arrivals: [] };
    reached.weight += arrival.from.weight * arrival.chance;
    reached.arrivals.push(arrival);
    after.set(key, reached);
  }
  for (const { from, to, staying } of fleet.flat()) {
    const ahead = to?.cells ?? [];
    arrive(from, { from, how: to ? "held" : "stopped", ahead, chance: staying });
    if (to) arrive(to, { from, how: "drifted", ahead, chance: 1 - staying });
  }
  return [...after.values()];
}

/** Lets each ship meet the others that stay. Whether any berth is newly found to be one where it can be held up. */
function holdUp(fleet: Course[][], area: number): boolean {
  const blocking = fleet.map((courses) => {
    const chances = new Float64Array(area);
    const total = courses.reduce((sum, { odds }) => sum + odds, 0);
    for (const { from, odds, staying } of courses) {
      for (const cell of from.claimed) chances[cell] = (chances[cell] ?? 0) + (staying * odds) / total;
    }
    return chances;
  });
  let isLonger = false;
  fleet.forEach((courses, ship) => {
    const others = blocking.toSpliced(ship, 1);
    const taken = Array.from({ length: area }, (_, cell) =>
      others.reduce((sum, at) => sum + (at[cell] ?? 0), 0),
    );
    for (const course of courses) {
      const ahead = course.to?.cells.filter((cell) => !course.from.cells.includes(cell)) ?? [];
      const met = ahead.reduce((sum, cell) => sum + (taken[cell] ?? 0), 0);
      if (met === 0) continue;
      isLonger ||= course.staying === 0;
      // One ship may fill several of the cells ahead, and so counts for less.
      course.staying = Math.min(Math.max(met / Math.sqrt(ahead.length), LEAST_HELD), MOST_HELD);
    }
  });
  return isLonger;
}
