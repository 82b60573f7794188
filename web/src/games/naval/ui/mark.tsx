import { type Cell, pointOf } from "../logic/cells";
import { UNIT } from "./ship-art";

/** Each differs in outline, so none depends on its colour. Drawn about the cell's centre. */
const DRAWINGS = {
  miss: (
    <>
      <circle class="ripple" r="4.6" />
      <circle r="1.8" />
    </>
  ),
  hit: (
    <>
      <path d="M0-8.5 2.2-4 6.8-5.6 4.8-1.2 8.5 2 3.8 3 3.7 7.7 0 4.7-3.9 7.7-3.8 3-8.5 1.8-4.7-1.2-6.6-5.6-2.2-4z" />
      <circle class="core" r="2.2" />
    </>
  ),
  sunk: (
    <>
      <path class="halo" d="M-4-4 4 4M4-4-4 4" />
      <path d="M-4-4 4 4M4-4-4 4" />
    </>
  ),
  aim: (
    <>
      <circle r="5.5" />
      <path d="M0-9v6M0 9V3M-9 0h6M9 0H3" />
    </>
  ),
  last: <path d="M-9-5v-4h4M5-9h4v4M9 5v4H5M-5 9h-4V5" />,
};

export type MarkKind = keyof typeof DRAWINGS;

export function Mark({ cell, kind }: { cell: Cell; kind: MarkKind }) {
  const { row, column } = pointOf(cell);
  return (
    <g transform={`translate(${(column + 0.5) * UNIT} ${(row + 0.5) * UNIT})`}>
      <g class={`mark mark-${kind}`}>{DRAWINGS[kind]}</g>
    </g>
  );
}
