import { useSignal } from "@preact/signals";
import { type Board, cellAt, type Point, pointOf, stepFrom } from "../../board";
import { hasModifier, pointAfterKey, pointerOn } from "../../grid-input";
import type { Dot, Path } from "../logic/path";
import type { StrokeInput } from "./use-stroke";

function stateOf(dot: Dot, path: Path, input: StrokeInput): string {
  if (dot === input.from) return "start of your line";
  if (input.reachable.includes(dot)) return "draw to here";
  if (path.ends.includes(dot)) return input.open.includes(dot) ? "end, start here" : "end";
  return path.dots.has(dot) ? "used" : "free";
}

/** The board for pointers, keys and screen readers. */
export function DotGrid({ board, path, input }: { board: Board; path: Path; input: StrokeInput }) {
  const cursor = useSignal<Dot>("A1");

  function pointAt(event: PointerEvent): Point {
    // A dot is drawn in the middle of its cell.
    return stepFrom(pointerOn(board, event.currentTarget as Element, event), { row: -0.5, column: -0.5 });
  }

  function onKey(event: KeyboardEvent, dot: Dot) {
    if (hasModifier(event)) return;
    const next = pointAfterKey(board, pointOf(dot), event.key);
    if (next) {
      const grid = (event.currentTarget as HTMLElement).closest("[role=grid]");
      grid?.querySelector<HTMLElement>(`[data-dot=${cellAt(next)}]`)?.focus();
    } else if (event.key === "Enter" || event.key === " ") input.press(dot);
    else if (event.key === "Escape") input.letGo();
    else return;
    event.preventDefault();
  }

  return (
    <div
      role="grid"
      aria-label="Dots"
      aria-readonly={input.open.length === 0}
      onPointerDown={(event) => event.button === 0 && input.down(pointAt(event))}
      onPointerMove={(event) => input.move(pointAt(event))}
      onPointerUp={(event) => input.up(pointAt(event))}
      onPointerCancel={() => input.up(null)}
      onPointerLeave={() => input.up(null)}
    >
      {board.grid.map((dots) => (
        <div key={dots[0]} role="row">
          {dots.map((dot) => (
            <div
              key={dot}
              role="gridcell"
              data-dot={dot}
              class={input.open.includes(dot) || input.reachable.includes(dot) ? "is-live" : undefined}
              tabIndex={dot === cursor.value ? 0 : -1}
              aria-label={`${dot}, ${stateOf(dot, path, input)}`}
              onFocus={() => {
                cursor.value = dot;
              }}
              onClick={() => input.press(dot)}
              onKeyDown={(event) => onKey(event, dot)}
            />
          ))}
        </div>
      ))}
    </div>
  );
}
