import { extent, parseShape } from "../logic/shapes";

/** A ship's cells, small enough for a line of text. */
export function Outline({ shape, cell = 14 }: { shape: string[]; cell?: number }) {
  const points = parseShape(shape);
  const { rows, columns } = extent(points);
  const unit = Math.min(cell, 36 / rows, 120 / columns);
  return (
    <svg
      class="fleet-outline"
      role="img"
      aria-label={points.length === 1 ? "1 cell" : `${points.length} cells`}
      width={columns * unit}
      height={rows * unit}
      viewBox={`0 0 ${columns} ${rows}`}
    >
      <path d={points.map(({ row, column }) => `M${column} ${row}h.88v.88h-.88z`).join("")} />
    </svg>
  );
}
