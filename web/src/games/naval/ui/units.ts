import { type Cell, pointOf } from "../../board";

/** The side of a cell in SVG units. */
export const UNIT = 20;

export function centre(line: number): number {
  return (line + 0.5) * UNIT;
}

/** A path that covers the cells. */
export function areaOf(cells: readonly Cell[]): string {
  return cells
    .map(pointOf)
    .map(({ row, column }) => `M${column * UNIT} ${row * UNIT}h${UNIT}v${UNIT}h${-UNIT}z`)
    .join("");
}
