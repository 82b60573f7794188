import type { EventOf } from "../../../protocol";
import { type Point, pointOf, rowLetter } from "../../naval/logic/cells";
import { type Dot, dotRows, type Path } from "../logic/path";
import type { Pen } from "./pen";

const UNIT = 100;

const spot = ({ row, column }: Point) => `${column * UNIT} ${row * UNIT}`;
const segment = (from: Dot, to: Point) => `M${spot(pointOf(from))}L${spot(to)}`;

interface DrawingProps {
  size: number;
  strokes: readonly EventOf<"DREW">[];
  path: Path;
  pen: Pen;
}

/** All that the eye sees of the board. The grid that lies over it says the same in words. */
export function Drawing({ size, strokes, path, pen }: DrawingProps) {
  const last = strokes.at(-1);
  const tip = pen.aim ? pointOf(pen.aim) : pen.tip;
  const rows = dotRows(size);
  const side = size * UNIT;
  return (
    <svg viewBox={`${-UNIT / 2} ${-UNIT / 2} ${side} ${side}`} aria-hidden="true">
      <g class="line-labels" font-size={size * 3.6}>
        {rows.map((_, index) => (
          <g key={rowLetter(index)}>
            <text x={size * 4 - UNIT / 2} y={index * UNIT}>
              {rowLetter(index)}
            </text>
            <text x={index * UNIT} y={size * 4 - UNIT / 2}>
              {index + 1}
            </text>
          </g>
        ))}
      </g>
      {last && (
        <path key={last.n} class={`line-latest by-${last.seat}`} d={segment(last.from, pointOf(last.to))} />
      )}
      {strokes.map(({ n, seat, from, to }) => (
        <Ink key={n} seat={seat} d={segment(from, pointOf(to))} />
      ))}
      {pen.from && tip && <path class={pen.aim ? "line-aim" : "line-reach"} d={segment(pen.from, tip)} />}
      {rows.flat().map((dot) => (
        <g key={dot} transform={`translate(${spot(pointOf(dot))})`}>
          {pen.reachable.includes(dot) && <circle class="line-target" r="17" />}
          {(dot === pen.from || (path.ends.includes(dot) && pen.open.includes(dot))) && (
            <circle class={dot === pen.from ? "line-start is-chosen" : "line-start"} r="22" />
          )}
          {path.ends.includes(dot) ? (
            <circle class="line-end" r="10" />
          ) : (
            <circle class={path.dots.has(dot) ? "line-used" : "line-dot"} r={path.dots.has(dot) ? 3.5 : 7} />
          )}
        </g>
      ))}
    </svg>
  );
}

/** The guest's ink has a stripe, so that the two differ in more than colour. */
export function Ink({ seat, d }: { seat: string; d: string }) {
  return (
    <g class={`line-ink by-${seat}`}>
      <path d={d} pathLength={1} />
      {seat === "guest" && <path class="line-stripe" d={d} pathLength={1} />}
    </g>
  );
}
