/** A cell as the protocol writes it: row letter, then column number. */
export type Cell = string;

/** Counted from 0. Unlike a cell, it may lie off the board. */
export interface Point {
  row: number;
  column: number;
}

export function rowLetter(row: number): string {
  return String.fromCharCode(65 + row);
}

export function cellAt({ row, column }: Point): Cell {
  return `${rowLetter(row)}${column + 1}`;
}

export function pointOf(cell: Cell): Point {
  return { row: cell.charCodeAt(0) - 65, column: Number(cell.slice(1)) - 1 };
}

export function readingOrder(a: Point, b: Point): number {
  return a.row - b.row || a.column - b.column;
}

export function isInside({ row, column }: Point, size: number): boolean {
  return row >= 0 && column >= 0 && row < size && column < size;
}

export function isOnSea(cell: Cell, size: number): boolean {
  return /^[A-Z][1-9]\d?$/.test(cell) && isInside(pointOf(cell), size);
}

/** The cells that share an edge with this one. */
export function sidesOf(cell: Cell, size: number): Cell[] {
  const { row, column } = pointOf(cell);
  return [-1, 1]
    .flatMap((step) => [
      { row: row + step, column },
      { row, column: column + step },
    ])
    .filter((point) => isInside(point, size))
    .map(cellAt);
}

/** The cells themselves, and all that share an edge or a corner with one. */
export function withSurroundings(cells: readonly Cell[], size: number): Cell[] {
  const steps = [-1, 0, 1];
  const points = cells
    .map(pointOf)
    .flatMap(({ row, column }) =>
      steps.flatMap((down) => steps.map((right) => ({ row: row + down, column: column + right }))),
    );
  return [...new Set(points.filter((point) => isInside(point, size)).map(cellAt))];
}
