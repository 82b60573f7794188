/** Cells and the board that they lie on, for every game. */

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

/** The four steps to a cell that shares an edge. */
export const SIDES: readonly Point[] = [
  { row: -1, column: 0 },
  { row: 0, column: -1 },
  { row: 1, column: 0 },
  { row: 0, column: 1 },
];

/** The eight steps to a neighbour: across, down and diagonally. */
export const DIRECTIONS: readonly Point[] = [-1, 0, 1]
  .flatMap((row) => [-1, 0, 1].map((column) => ({ row, column })))
  .filter(({ row, column }) => row || column);

export function stepFrom({ row, column }: Point, step: Point): Point {
  return { row: row + step.row, column: column + step.column };
}

/** Which cells there are, and which are neighbours. It holds nothing of a game in play. */
export class Board {
  /** The cells, row by row. */
  readonly grid: readonly (readonly Cell[])[];
  /** The cells in reading order. */
  readonly cells: readonly Cell[];
  /** Such as "10×10". */
  readonly dimensions: string;
  readonly islands: ReadonlySet<Cell>;

  constructor(
    readonly rows: number,
    readonly columns: number,
    islands: readonly Cell[] = [],
    /** Opposite edges are joined. */
    readonly wraps = false,
  ) {
    this.islands = new Set(islands);
    this.grid = Array.from({ length: rows }, (_, row) =>
      Array.from({ length: columns }, (_, column) => cellAt({ row, column })),
    );
    this.cells = this.grid.flat();
    this.dimensions = `${rows}×${columns}`;
  }

  contains({ row, column }: Point): boolean {
    return row >= 0 && column >= 0 && row < this.rows && column < this.columns;
  }

  /** Any text may be asked about, such as a cell that a cheat has made up. */
  has(cell: Cell): boolean {
    return /^[A-Z][1-9]\d?$/.test(cell) && this.contains(pointOf(cell));
  }

  /** The cell there, island or not. Only a joined edge has one beyond it. */
  at({ row, column }: Point): Cell | null {
    const around = (line: number, lines: number) => (this.wraps ? ((line % lines) + lines) % lines : line);
    return this.grid[around(row, this.rows)]?.[around(column, this.columns)] ?? null;
  }

  /** A point's place in `cells`, or -1 if it is off the board. */
  indexOf(point: Point): number {
    return this.contains(point) ? point.row * this.columns + point.column : -1;
  }

  /** The nearest top left corner at which a block of this extent lies wholly on the board. */
  clamp({ row, column }: Point, block = { rows: 1, columns: 1 }): Point {
    return {
      row: Math.max(0, Math.min(row, this.rows - block.rows)),
      column: Math.max(0, Math.min(column, this.columns - block.columns)),
    };
  }

  /** The cells that a shape covers with its top left corner at `corner`. Null if it is off the board, or longer than it. */
  cellsUnder(shape: readonly Point[], corner: Point): Cell[] | null {
    const cells = shape.map((point) => (this.contains(point) ? this.at(stepFrom(corner, point)) : null));
    return cells.every((cell) => cell !== null) ? cells : null;
  }

  hasIslandAmong(cells: readonly Cell[]): boolean {
    return cells.some((cell) => this.islands.has(cell));
  }

  /** The cells that lie one of these steps away. */
  neighbours(cell: Cell, steps: readonly Point[]): Cell[] {
    return steps.flatMap((step) => this.at(stepFrom(pointOf(cell), step)) ?? []);
  }

  /** The cells themselves, and all that share an edge or a corner with one. */
  withSurroundings(cells: readonly Cell[]): Cell[] {
    return [...new Set(cells.flatMap((cell) => [cell, ...this.neighbours(cell, DIRECTIONS)]))];
  }
}

interface BoardRules {
  size: number;
  columns?: number | null;
  islands?: readonly Cell[] | null;
  wrap?: boolean | null;
}

const boards = new Map<string, Board>();
const boardsByRules = new WeakMap<BoardRules, Board>();

/** The board that these rules are played on. Equal rules get the same object, so hooks can depend on it. */
export function boardOf(rules: BoardRules): Board {
  const known = boardsByRules.get(rules);
  if (known) return known;
  const plan = [rules.size, rules.columns ?? rules.size, rules.islands ?? [], rules.wrap ?? false] as const;
  const board = boards.get(`${plan}`) ?? new Board(...plan);
  boards.set(`${plan}`, board);
  boardsByRules.set(rules, board);
  return board;
}
