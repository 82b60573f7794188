import { type Board, type Cell, cellAt, type Point, pointOf, readingOrder, stepFrom } from "../../board";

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

export function shapeOf(cells: readonly Cell[]): Shape {
  return normalised(cells.map(pointOf));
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

export function cellsOf(shape: Shape, corner: Point): Cell[] {
  return shape.map((point) => cellAt(stepFrom(corner, point)));
}

/** A berth is a place where a ship can lie. These are all of a shape's, in any rotation, on an empty sea. */
export function berths(shape: Shape, board: Board): Cell[][] {
  const turns = rotations(shape);
  return board.cells
    .flatMap((corner) => turns.map((turn) => board.cellsUnder(turn, pointOf(corner))))
    .filter((cells) => cells !== null);
}
