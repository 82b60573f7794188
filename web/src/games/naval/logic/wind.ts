/** Where the wind takes a fleet, and when it blows next. */

import type { Direction, NavalRules, Seat, Strike } from "../../../protocol";
import { opposite, type Room, SEATS } from "../../../table/room";
import { type Board, boardOf, type Cell, type Point, pointOf, stepFrom } from "../../board";
import type { Battle, Gust } from "./battle";
import { claimedBy, type Fleet } from "./fleet";
import { ammoAgainst } from "./weapons";

export const STEPS: Record<Direction, Point> = {
  north: { row: -1, column: 0 },
  east: { row: 0, column: 1 },
  south: { row: 1, column: 0 },
  west: { row: 0, column: -1 },
};

/** The cells one step downwind. Null if the shore or an island is in the way. */
export function downwind(board: Board, cells: readonly Cell[], toward: Direction): Cell[] | null {
  const moved = cells.map((cell) => board.at(stepFrom(pointOf(cell), STEPS[toward])));
  return moved.every((cell): cell is Cell => cell !== null && !board.islands.has(cell)) ? moved : null;
}

export function hitsAmong(strikes: Iterable<Strike>): Cell[] {
  return [...strikes].filter(({ outcome }) => outcome !== "MISS").map(({ cell }) => cell);
}

/** A ship that was hit lies at anchor, and one that stays may hold up another. */
export function drifted(rules: NavalRules, fleet: Fleet, hits: readonly Cell[], toward: Direction): Fleet {
  const moving = new Map(fleet.map((ship) => [ship, downwind(boardOf(rules), ship.cells, toward)]));
  const blocked = new Set<Cell>();
  for (let before = Infinity; moving.size < before; ) {
    before = moving.size;
    for (const [ship, to] of moving) {
      const isAnchored = ship.cells.some((cell) => hits.includes(cell));
      if (to && !isAnchored && !to.some((cell) => blocked.has(cell))) continue;
      moving.delete(ship);
      for (const cell of claimedBy(rules, ship.cells)) blocked.add(cell);
    }
  }
  return fleet.map((ship) => ({ ...ship, cells: moving.get(ship) ?? ship.cells }));
}

/** Where a fleet that was placed so lies after these gusts. */
export function fleetAfter(rules: NavalRules, placed: Fleet, gusts: readonly Gust[]): Fleet {
  return gusts.reduce(
    (fleet, { strikes, toward }) => drifted(rules, fleet, hitsAmong(strikes.values()), toward),
    placed,
  );
}

/** Earlier misses, each carried along by the gusts since. A ship is there only if it was held up. */
export function driftedMisses(board: Board, gusts: readonly Gust[]): Cell[] {
  let cells: Cell[] = [];
  for (const { strikes, toward } of gusts) {
    const misses = [...strikes.values()].filter(({ outcome }) => outcome === "MISS").map(({ cell }) => cell);
    cells = [...new Set([...cells, ...misses])].flatMap((cell) => downwind(board, [cell], toward) ?? []);
  }
  return cells;
}

export interface Forecast {
  toward: Direction;
  /** The turns that each seat must yet have before it blows. */
  turns: Record<Seat, number>;
}

/** Null if no gust is to come. */
export function forecastIn(rules: NavalRules, { round }: Room, battle: Battle): Forecast | null {
  const toward = (round.events.findLast((event) => event.type === "GUST") ?? round.started)?.forecast;
  const every = rules.wind?.every;
  if (!toward || !every) return null;
  const left = (seat: Seat) => Math.max(0, every - battle[opposite(seat)].turns);
  const isStuck = (seat: Seat) => {
    const sea = battle[opposite(seat)];
    return ammoAgainst(rules, sea) === 0 && left(seat) > Math.min(sea.incoming.length, 1);
  };
  return SEATS.some(isStuck) ? null : { toward, turns: { host: left("host"), guest: left("guest") } };
}
