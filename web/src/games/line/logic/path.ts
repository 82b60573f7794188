/** The one path that both players grow, and the strokes that can extend it. */

import type { EventOf, GameEvent } from "../../../protocol";
import { type Board, type Cell, cellAt, DIRECTIONS, type Point, pointOf, stepFrom } from "../../board";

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

/** The dots from `start` to the edge, each with the square that is crossed to reach it. */
export function* ray(board: Board, start: Dot, step: Point) {
  let from = pointOf(start);
  for (let to = stepFrom(from, step); board.contains(to); to = stepFrom(to, step)) {
    const corner = { row: Math.min(from.row, to.row), column: Math.min(from.column, to.column) };
    yield { dot: cellAt(to), square: step.row && step.column ? cellAt(corner) : null };
    from = to;
  }
}

/** Where a stroke from `start` may end. */
export function targets(board: Board, path: Path, start: Dot): Dot[] {
  const reached: Dot[] = [];
  for (const heading of DIRECTIONS) {
    for (const { dot, square } of ray(board, start, heading)) {
      if (path.dots.has(dot) || (square && path.squares.has(square))) break;
      reached.push(dot);
    }
  }
  return reached;
}

/** Where a stroke may start. With none left, the player to move has won. */
export function starts(board: Board, path: Path): Dot[] {
  if (path.ends.length === 0) return [...board.cells];
  return path.ends.filter((end) => targets(board, path, end).length > 0).sort();
}

/** The path after a legal stroke. */
export function extended(board: Board, path: Path, { from, to }: Stroke): Path {
  const [start, end] = [pointOf(from), pointOf(to)];
  const heading = { row: Math.sign(end.row - start.row), column: Math.sign(end.column - start.column) };
  const dots = new Set(path.dots).add(from);
  const squares = new Set(path.squares);
  for (const { dot, square } of ray(board, from, heading)) {
    dots.add(dot);
    if (square) squares.add(square);
    if (dot === to) break;
  }
  return { dots, squares, ends: [path.ends.find((other) => other !== from) ?? from, to] };
}

export function pathOf(board: Board, strokes: readonly Stroke[]): Path {
  return strokes.reduce((path, stroke) => extended(board, path, stroke), NO_PATH);
}

export function strokesIn(events: readonly GameEvent[]): EventOf<"DREW">[] {
  return events.filter((event) => event.type === "DREW");
}

/** Why the stroke cannot be drawn, or null if it can. */
export function objection(board: Board, path: Path, { from, to }: Stroke): string | null {
  const open = starts(board, path);
  if (!open.includes(from)) return `Start from an end of the path: ${open.join(" or ")}.`;
  if (targets(board, path, from).includes(to)) return null;
  return targets(board, NO_PATH, from).includes(to)
    ? "A line may not touch or cross the path."
    : "A line runs along a row, a column or a diagonal.";
}
