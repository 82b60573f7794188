import type { Cell } from "../../board";
import { areaOf } from "./units";

/** The coach's odds, against the best of them. Size says what colour says. */
export function HeatMap({ odds }: { odds: ReadonlyMap<Cell, number> }) {
  const best = Math.max(...odds.values());
  return (
    <g class="heat-map">
      {[...odds].map(
        ([cell, chance]) =>
          chance > 0 && <path key={cell} d={areaOf([cell])} style={{ "--heat": chance / best }} />,
      )}
    </g>
  );
}
