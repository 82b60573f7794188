/** Moving ships by hand. */

import type { NavalRules, PlacedShip } from "../../../protocol";
import { type Board, boardOf, type Cell, cellAt, type Point, pointOf, stepFrom } from "../../board";
import { claimedBy, type Fleet, poseIn } from "./fleet";
import { extent, type Shape, turned } from "./shapes";
import { shipTitle } from "./titles";

/** A ship that the player is holding. */
export interface HeldShip {
  index: number;
  shape: Shape;
  /** The point of the shape that follows the pointer. */
  grip: Point;
}

export function holding(index: number, shape: Shape): HeldShip {
  return { index, shape, grip: shape[0] ?? { row: 0, column: 0 } };
}

export function holdingAt(rules: NavalRules, index: number, ship: PlacedShip, at: Point): HeldShip {
  const { shape, corner } = poseIn(rules, ship);
  const grip = shape.find((point) => boardOf(rules).at(stepFrom(corner, point)) === cellAt(at));
  return grip ? { index, shape, grip } : holding(index, shape);
}

function turnedHeld({ index, shape, grip }: HeldShip): HeldShip {
  return {
    index,
    shape: turned(shape),
    grip: { row: grip.column, column: extent(shape).rows - 1 - grip.row },
  };
}

/** Where the held ship would lie if let go at `at`, nudged back from beyond an edge that is not joined. */
export function landing({ shape, grip }: HeldShip, at: Point, board: Board): Cell[] {
  const corner = { row: at.row - grip.row, column: at.column - grip.column };
  const nudged = board.clamp(corner, extent(shape));
  return board.cellsUnder(shape, corner) ?? shape.map((point) => cellAt(stepFrom(nudged, point)));
}

/** Why ship number `index` cannot lie on `cells`, or null if it can. */
export function objection(rules: NavalRules, fleet: Fleet, index: number, cells: Cell[]): string | null {
  const board = boardOf(rules);
  if (!cells.every((cell) => board.has(cell))) return "The ship is too long to lie this way.";
  if (board.hasIslandAmong(cells)) return "An island is in the way.";
  const claimed = claimedBy(rules, cells);
  const other = fleet.find((ship, i) => i !== index && ship.cells.some((cell) => claimed.includes(cell)));
  if (!other) return null;
  const title = shipTitle(rules, other.ship);
  return rules.touching ? `${title} is in the way.` : `${title} is too close: ships may not touch.`;
}

export function moved(fleet: Fleet, index: number, cells: Cell[]): Fleet {
  return fleet.map((ship, i) => (i === index ? { ...ship, cells } : ship));
}

/** The legal berth nearest to a quarter turn about `pivot`, if one still overlaps the old berth. */
export function turnedInPlace(rules: NavalRules, fleet: Fleet, index: number, pivot: Point): Cell[] | null {
  const ship = fleet[index];
  if (!ship) return null;
  const held = turnedHeld(holdingAt(rules, index, ship, pivot));
  const distance = (a: Point, b: Point) => Math.abs(a.row - b.row) + Math.abs(a.column - b.column);
  const options = ship.cells
    .map(pointOf)
    .flatMap((at) => held.shape.map((grip) => ({ at, grip })))
    .map(({ at, grip }) => ({
      cells: landing({ ...held, grip }, at, boardOf(rules)),
      shift: distance(at, pivot) + distance(grip, held.grip),
    }))
    .sort((a, b) => a.shift - b.shift);
  return options.find(({ cells }) => !objection(rules, fleet, index, cells))?.cells ?? null;
}
