import type { EventOf } from "../../../protocol";
import { type Board, type Point, pointOf, rowLetter } from "../../board";
import type { Dot, Path } from "../logic/path";
import type { StrokeInput } from "./use-stroke";

const UNIT = 100;

const spot = ({ row, column }: Point) => `${column * UNIT} ${row * UNIT}`;
const segment = (from: Dot, to: Point) => `M${spot(pointOf(from))}L${spot(to)}`;

interface DrawingProps {
  board: Board;
  strokes: readonly EventOf<"DREW">[];
  path: Path;
  input: StrokeInput;
  /** The ends of the line that the coach would draw. */
  choice?: readonly Dot[];
}

/** All that the eye sees of the board. The grid that lies over it says the same in words. */
export function Drawing({ board, strokes, path, input, choice: [from, to] = [] }: DrawingProps) {
  const last = strokes.at(-1);
  const tip = input.aim ? pointOf(input.aim) : input.tip;
  // The picture shrinks as the board grows, so the labels grow with it to stay legible.
  const inset = board.columns * 4 - UNIT / 2;
  return (
    <svg
      viewBox={`${-UNIT / 2} ${-UNIT / 2} ${board.columns * UNIT} ${board.rows * UNIT}`}
      aria-hidden="true"
    >
      <g class="line-labels" font-size={board.columns * 3.6}>
        {board.grid.map((_, row) => (
          <text key={row} x={inset} y={row * UNIT}>
            {rowLetter(row)}
          </text>
        ))}
        {board.grid[0]?.map((dot, column) => (
          <text key={dot} x={column * UNIT} y={inset}>
            {column + 1}
          </text>
        ))}
      </g>
      {last && (
        <path key={last.n} class={`line-latest by-${last.seat}`} d={segment(last.from, pointOf(last.to))} />
      )}
      {strokes.map(({ n, seat, from, to }) => (
        <StrokeArt key={n} seat={seat} d={segment(from, pointOf(to))} />
      ))}
      {from && to && <path class="line-choice" d={segment(from, pointOf(to))} />}
      {input.from && tip && (
        <path class={input.aim ? "line-aim" : "line-reach"} d={segment(input.from, tip)} />
      )}
      {board.cells.map((dot) => (
        <g key={dot} transform={`translate(${spot(pointOf(dot))})`}>
          {input.reachable.includes(dot) && <circle class="line-target" r="17" />}
          {(dot === input.from || (path.ends.includes(dot) && input.open.includes(dot))) && (
            <circle class={dot === input.from ? "line-start is-chosen" : "line-start"} r="22" />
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
export function StrokeArt({ seat, d }: { seat: string; d: string }) {
  return (
    <g class={`line-stroke by-${seat}`}>
      <path d={d} pathLength={1} />
      {seat === "guest" && <path class="line-stripe" d={d} pathLength={1} />}
    </g>
  );
}
