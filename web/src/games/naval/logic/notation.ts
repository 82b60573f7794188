/** How players read and type cells. On the wire a cell is always `A1`. */

import { type Board, type Cell, cellAt, type Point, pointOf, rowLetter } from "../../board";

export interface Notation {
  row(index: number): string;
  column(index: number): string;
  name(cell: Cell): string;
  /** For names that nobody would guess. */
  explanation?: string;
  /** The cells in typed text, or null if any of it is not a cell of this sea. */
  parse(text: string): Cell[] | null;
}

const GAP = "[\\s,;.:/-]*";
const LETTERED = new RegExp(`${GAP}(?:([A-Z])${GAP}(\\d+)|(\\d+)${GAP}([A-Z]))${GAP}`, "gy");
const HEXADECIMAL = new RegExp(`${GAP}([\\dA-F])${GAP}(?:[X×*]${GAP})?([\\dA-F])${GAP}`, "gy");

/** `xl` is labelled 0 to F, for as long as its sea has no more lines than that. */
export function notationFor(game: string, board: Board): Notation {
  if (game === "xl" && Math.max(board.rows, board.columns) <= 16) {
    const digit = (index: number) => index.toString(16).toUpperCase();
    return {
      row: digit,
      column: digit,
      explanation: "Rows and columns count 0 to 9, then A to F. A cell is its row, x, and its column: 3xA.",
      name: (cell) => `${digit(pointOf(cell).row)}x${digit(pointOf(cell).column)}`,
      parse: parser(HEXADECIMAL, board, ([row, column]) => ({
        row: Number(`0x${row}`),
        column: Number(`0x${column}`),
      })),
    };
  }
  return {
    row: rowLetter,
    column: (index) => `${index + 1}`,
    name: (cell) => cell,
    parse: parser(LETTERED, board, ([letter, number, numberFirst, letterLast]) =>
      pointOf(`${letter ?? letterLast}${number ?? numberFirst}`),
    ),
  };
}

function parser(pattern: RegExp, board: Board, read: (groups: string[]) => Point): Notation["parse"] {
  return (typed) => {
    // NFKC turns the full-width characters of East Asian keyboards into plain ones.
    const text = typed.normalize("NFKC").toUpperCase();
    const matches = [...text.matchAll(pattern)];
    const points = matches.map((match) => read(match.slice(1)));
    const isWhole = matches.length > 0 && matches.map(([whole]) => whole).join("") === text;
    return isWhole && points.every((point) => board.contains(point))
      ? [...new Set(points.map(cellAt))]
      : null;
  };
}
