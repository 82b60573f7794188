/** The one path that both players grow, and the strokes that can extend it. */

import type { EventOf, GameEvent } from "../../../protocol";
import { type Cell, cellAt, isInside, pointOf } from "../../naval/logic/cells";

export type Dot = Cell;

export interface Stroke {
  from: Dot;
  to: Dot;
}

export interface Path {
  dots: ReadonlySet<Dot>;
  /** The squares crossed by a diagonal, each named by its top left dot. */
  squares: ReadonlySet<Dot>;
  /** Empty before the first stroke. */
  ends: readonly Dot[];
}

export const NO_PATH: Path = { dots: new Set(), squares: new Set(), ends: [] };

type Heading = readonly [down: number, right: number];

const STEPS = [-1, 0, 1];
const COMPASS = STEPS.flatMap((down) =>
  STEPS.filter((right) => down || right).map((right): Heading => [down, right]),
);

export function dotRows(size: number): Dot[][] {
  const indexes = [...Array(size).keys()];
  return indexes.map((row) => indexes.map((column) => cellAt({ row, column })));
}

/** The dots from `start` to the edge, each with the square that is crossed to reach it. */
function* ray(size: number, start: Dot, [down, right]: Heading) {
  let { row, column } = pointOf(start);
  while (isInside({ row: row + down, column: column + right }, size)) {
    const corner = { row: Math.min(row, row + down), column: Math.min(column, column + right) };
    row += down;
    column += right;
    yield { dot: cellAt({ row, column }), square: down && right ? cellAt(corner) : null };
  }
}

/** Where a stroke from `start` may end. */
export function targets(size: number, path: Path, start: Dot): Dot[] {
  const reached: Dot[] = [];
  for (const heading of COMPASS) {
    for (const { dot, square } of ray(size, start, heading)) {
      if (path.dots.has(dot) || (square && path.squares.has(square))) break;
      reached.push(dot);
    }
  }
  return reached;
}

/** Where a stroke may start. With none left, the player to move has won. */
export function starts(size: number, path: Path): Dot[] {
  if (path.ends.length === 0) return dotRows(size).flat();
  return path.ends.filter((end) => targets(size, path, end).length > 0).sort();
}

/** The path after a legal stroke. */
export function extended(size: number, path: Path, { from, to }: Stroke): Path {
  const [start, end] = [pointOf(from), pointOf(to)];
  const heading: Heading = [Math.sign(end.row - start.row), Math.sign(end.column - start.column)];
  const dots = new Set(path.dots).add(from);
  const squares = new Set(path.squares);
  for (const { dot, square } of ray(size, from, heading)) {
    dots.add(dot);
    if (square) squares.add(square);
    if (dot === to) break;
  }
  return { dots, squares, ends: [path.ends.find((other) => other !== from) ?? from, to] };
}

export function pathOf(size: number, strokes: readonly Stroke[]): Path {
  return strokes.reduce((path, stroke) => extended(size, path, stroke), NO_PATH);
}

export function strokesIn(events: readonly GameEvent[]): EventOf<"DREW">[] {
  return events.filter((event) => event.type === "DREW");
}

/** Why the stroke cannot be drawn, or null if it can. */
export function objection(size: number, path: Path, { from, to }: Stroke): string | null {
  const open = starts(size, path);
  if (!open.includes(from)) return `Start from an end of the path: ${open.join(" or ")}.`;
  if (targets(size, path, from).includes(to)) return null;
  return targets(size, NO_PATH, from).includes(to)
    ? "A line may not touch or cross the path."
    : "A line runs along a row, a column or a diagonal.";
}
