import { useSignal } from "@preact/signals";
import { cellAt, type Point, pointOf } from "../../naval/logic/cells";
import { type Dot, dotRows, type Path } from "../logic/path";
import type { Pen } from "./pen";

const ARROWS: Record<string, Point> = {
  ArrowUp: { row: -1, column: 0 },
  ArrowDown: { row: 1, column: 0 },
  ArrowLeft: { row: 0, column: -1 },
  ArrowRight: { row: 0, column: 1 },
  Home: { row: 0, column: -Infinity },
  End: { row: 0, column: Infinity },
};

function stateOf(dot: Dot, path: Path, pen: Pen): string {
  if (dot === pen.from) return "start of your line";
  if (pen.reachable.includes(dot)) return "draw to here";
  if (path.ends.includes(dot)) return pen.open.includes(dot) ? "end, start here" : "end";
  return path.dots.has(dot) ? "used" : "free";
}

/** The board for pointers, keys and screen readers. */
export function Dots({ size, path, pen }: { size: number; path: Path; pen: Pen }) {
  const cursor = useSignal<Dot>("A1");

  function pointAt(event: PointerEvent): Point {
    const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
    return {
      row: ((event.clientY - box.top) / box.height) * size - 0.5,
      column: ((event.clientX - box.left) / box.width) * size - 0.5,
    };
  }

  function onKey(event: KeyboardEvent, dot: Dot) {
    const step = ARROWS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) {
      const { row, column } = pointOf(dot);
      const clamp = (index: number) => Math.max(0, Math.min(index, size - 1));
      const next = cellAt({ row: clamp(row + step.row), column: clamp(column + step.column) });
      const grid = (event.currentTarget as HTMLElement).closest("[role=grid]");
      grid?.querySelector<HTMLElement>(`[data-dot=${next}]`)?.focus();
    } else if (event.key === "Enter" || event.key === " ") pen.press(dot);
    else if (event.key === "Escape") pen.letGo();
    else return;
    event.preventDefault();
  }

  return (
    <div
      role="grid"
      aria-label="Dots"
      aria-readonly={pen.open.length === 0}
      onPointerDown={(event) => event.button === 0 && pen.down(pointAt(event))}
      onPointerMove={(event) => pen.move(pointAt(event))}
      onPointerUp={(event) => pen.up(pointAt(event))}
      onPointerCancel={() => pen.up(null)}
      onPointerLeave={() => pen.up(null)}
    >
      {dotRows(size).map((dots) => (
        <div key={dots[0]} role="row">
          {dots.map((dot) => (
            <div
              key={dot}
              role="gridcell"
              data-dot={dot}
              class={pen.open.includes(dot) || pen.reachable.includes(dot) ? "is-live" : undefined}
              tabIndex={dot === cursor.value ? 0 : -1}
              aria-label={`${dot}, ${stateOf(dot, path, pen)}`}
              onFocus={() => {
                cursor.value = dot;
              }}
              onClick={() => pen.press(dot)}
              onKeyDown={(event) => onKey(event, dot)}
            />
          ))}
        </div>
      ))}
    </div>
  );
}
