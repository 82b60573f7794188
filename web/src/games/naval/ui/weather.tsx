/** The wind, as the boards show it. */

import type { ComponentChildren } from "preact";
import type { Direction, Seat } from "../../../protocol";
import { range } from "../../../widgets/choice";
import type { Board } from "../../board";
import { type Forecast, STEPS } from "../logic/wind";
import { UNIT } from "./units";

const DEGREES: Record<Direction, number> = { east: 0, south: 90, west: 180, north: 270 };

/** A player counts their own turns, and anyone else those of the seat with more to go. */
export function ForecastLine({ forecast, seat }: { forecast: Forecast | null; seat: Seat | null }) {
  if (!forecast) return <p class="forecast">Calm</p>;
  const { toward, turns } = forecast;
  const left = seat ? turns[seat] : Math.max(turns.host, turns.guest);
  return (
    <p class={`forecast ${left <= 1 ? "is-near" : ""}`}>
      <svg viewBox="-8 -8 16 16" aria-hidden="true">
        <path d="M-6 0H6M1-5 6 0 1 5" transform={`rotate(${DEGREES[toward]})`} />
      </svg>
      {`Gust ${toward} ${left === 0 ? "next" : left === 1 ? "in 1 turn" : `in ${left} turns`}`}
    </p>
  );
}

/** Arrowheads along the edge that the next gust blows toward. */
export function LeeEdge({ board, toward }: { board: Board; toward: Direction }) {
  const { row, column } = STEPS[toward];
  const edge = (step: number, lines: number) => (step > 0 ? lines * UNIT : 0);
  return (
    <g class="lee-edge">
      {range(1, (row ? board.columns : board.rows) - 1).map((line) => {
        const at = row ? [line * UNIT, edge(row, board.rows)] : [edge(column, board.columns), line * UNIT];
        return (
          <path
            key={line}
            d="M-5-3.5-.5 0-5 3.5z"
            transform={`translate(${at}) rotate(${DEGREES[toward]})`}
          />
        );
      })}
    </g>
  );
}

/** Its contents glide in from one cell upwind as they appear. */
export function Drifting({ toward, children }: { toward?: Direction; children: ComponentChildren }) {
  const { row, column } = toward ? STEPS[toward] : { row: 0, column: 0 };
  return (
    <g class={toward && "drifting"} style={{ "--upwind": `${-column * UNIT}px ${-row * UNIT}px` }}>
      {children}
    </g>
  );
}
