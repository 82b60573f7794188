import { type Cell, pointOf } from "../../board";
import { centre } from "./units";

const FLAME =
  "M0 8.2C-4 8.2-6.4 5.6-6.4 2.3-6.4 0-5.3-1.8-4.2-3-4-1.7-3.4-.9-2.7-.6-3-4.2-1.2-7.2 1.5-9 1.2-5.2 6.4-3 6.4 2.3 6.4 5.6 4 8.2 0 8.2z";

/** Each differs in outline, so none depends on its colour. Drawn about the cell's centre. */
const DRAWINGS = {
  miss: () => (
    <>
      <circle class="ripple" r="4.6" />
      <circle r="1.8" />
    </>
  ),
  hit: () => (
    <>
      <path d="M0-8.5 2.2-4 6.8-5.6 4.8-1.2 8.5 2 3.8 3 3.7 7.7 0 4.7-3.9 7.7-3.8 3-8.5 1.8-4.7-1.2-6.6-5.6-2.2-4z" />
      <circle class="core" r="2.2" />
    </>
  ),
  burning: () => (
    <>
      <path d={FLAME} />
      <path class="core" d="M0 7c-4 0-4-4.5.3-8.3C.8 1.5 5.5 7 0 7z" />
    </>
  ),
  threatened: () => <path d={FLAME} transform="scale(.55)" />,
  sunk: () => (
    <>
      <path class="halo" d="M-3.5-3.5 3.5 3.5M3.5-3.5-3.5 3.5" />
      <path d="M-3.5-3.5 3.5 3.5M3.5-3.5-3.5 3.5" />
    </>
  ),
  clear: () => <path d="M-4 0q2-2 4 0t4 0" />,
  faded: () => <circle r="4.2" />,
  island: () => (
    <>
      <path d="M-9 1Q-9.5-6-3-7.5 0-10 4-8 10-7 9 0 9.5 7 3 8.5-1 10-4 8-9 7-9 1z" />
      <path class="core" d="M-5.5 3.5-1.5-4 1.5 0 3-2 6 3.5z" />
    </>
  ),
  anchor: () => (
    <>
      <circle class="halo" r="7.5" />
      <path d="M0-5V5M-2.5-2.5h5M-4.5 1.5Q-3.5 5 0 5T4.5 1.5" />
    </>
  ),
  aim: () => (
    <>
      <circle r="5.5" />
      <path d="M0-9v6M0 9V3M-9 0h6M9 0H3" />
    </>
  ),
  last: () => (
    <>
      <circle class="shock" r="16" />
      <path d="M-9-5v-4h4M5-9h4v4M9 5v4H5M-5 9h-4V5" />
    </>
  ),
};

export type MarkKind = keyof typeof DRAWINGS;

export function Mark({ cell, kind, isNew }: { cell: Cell; kind: MarkKind; isNew?: boolean }) {
  const { row, column } = pointOf(cell);
  return (
    <g transform={`translate(${centre(column)} ${centre(row)})`}>
      <g class={`mark mark-${kind} ${isNew ? "is-new" : ""}`}>{DRAWINGS[kind]()}</g>
    </g>
  );
}
