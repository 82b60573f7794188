import { type Board, type Cell, type Point, pointOf, readingOrder } from "../../board";

/** A ship's points in reading order, pushed into the top left corner. */
export type Shape = readonly Point[];

export function cornerOf(points: readonly Point[]): Point {
  return {
    row: Math.min(...points.map((point) => point.row)),
    column: Math.min(...points.map((point) => point.column)),
  };
}

function normalised(points: readonly Point[]): Shape {
  const corner = cornerOf(points);
  return points
    .map(({ row, column }) => ({ row: row - corner.row, column: column - corner.column }))
    .sort(readingOrder);
}

/** From the rules' rows of `*` and `.`. */
export function parseShape(rows: readonly string[]): Shape {
  return normalised(
    rows.flatMap((line, row) => [...line].flatMap((mark, column) => (mark === "*" ? { row, column } : []))),
  );
}

/** How a ship lies: turned into this shape, with the top left corner of its box there. */
export interface Pose {
  shape: Shape;
  corner: Point;
}

/** Over a joined edge, the cells alone do not tell how a ship lies. So this takes the rules' `rows` for it too. */
export function poseOf(cells: readonly Cell[], rows: readonly string[], board: Board): Pose {
  const points = cells.map(pointOf);
  const plain = { shape: normalised(points), corner: cornerOf(points) };
  const wanted = parseShape(rows);
  if (!board.wraps || cells.length !== wanted.length || isTurnOf(plain.shape, wanted)) return plain;
  const [first = plain.corner] = points;
  const poses = rotations(wanted).flatMap((shape) =>
    shape.map(({ row, column }) => ({
      shape,
      corner: pointOf(board.at({ row: first.row - row, column: first.column - column }) ?? "A1"),
    })),
  );
  const covers = ({ shape, corner }: Pose) =>
    board.cellsUnder(shape, corner)?.every((cell) => cells.includes(cell));
  return poses.find(covers) ?? plain;
}

export function extent(shape: Shape): { rows: number; columns: number } {
  return {
    rows: Math.max(...shape.map((point) => point.row)) + 1,
    columns: Math.max(...shape.map((point) => point.column)) + 1,
  };
}

/** A quarter turn clockwise. */
export function turned(shape: Shape): Shape {
  return normalised(shape.map(({ row, column }) => ({ row: column, column: -row })));
}

export function rotations(shape: Shape): Shape[] {
  const distinct = new Map<string, Shape>();
  for (let next = shape; !distinct.has(JSON.stringify(next)); next = turned(next)) {
    distinct.set(JSON.stringify(next), next);
  }
  return [...distinct.values()];
}

export function isTurnOf(shape: Shape, other: Shape): boolean {
  return rotations(other).some((rotation) => JSON.stringify(rotation) === JSON.stringify(shape));
}

/** Whether the shape is one unbroken row or column. */
export function isStraight(shape: Shape): boolean {
  const { rows, columns } = extent(shape);
  return Math.min(rows, columns) === 1 && rows * columns === shape.length;
}

/** A berth is a place where a ship can lie. These are all of a shape's, in any rotation, on an empty sea. */
export function berths(shape: Shape, board: Board): Cell[][] {
  const turns = rotations(shape);
  const found = board.cells
    .flatMap((corner) => turns.map((turn) => board.cellsUnder(turn, pointOf(corner))))
    .filter((cells) => cells !== null)
    .filter((cells) => !board.hasIslandAmong(cells));
  // A ship that goes all the way round lies on the same cells from several corners.
  return board.wraps ? [...new Map(found.map((cells) => [`${cells.toSorted()}`, cells])).values()] : found;
}
