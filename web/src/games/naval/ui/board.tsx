import type { ComponentChildren, Ref } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Cell, cellAt, isInside, type Point, pointOf } from "../logic/cells";
import type { Notation } from "../logic/notation";
import { UNIT } from "./units";

export type Input = "mouse" | "touch" | "keys";

// With more columns than this, their numbers would run into each other.
const MOST_LABELS = 20;

interface BoardProps {
  size: number;
  notation: Notation;
  label: string;
  /** What a screen reader says after the cell's name. */
  describe(cell: Cell): string;
  cellClass?(cell: Cell): string | undefined;
  /** The cell whose row and column stand out. */
  sighted?: Cell;
  /** Cells of a finger's size, in a frame that scrolls. */
  isZoomed?: boolean;
  onAct?(at: Point, input: Input): void;
  /** The cell that the mouse or the keys are on. */
  onPoint?(at: Point | null): void;
  onPress?(at: Point, event: PointerEvent): void;
  gridRef?: Ref<HTMLDivElement>;
  /** SVG drawn under the cells, `UNIT` to a cell. */
  children: ComponentChildren;
}

function stepped({ row, column }: Point, key: string, size: number): Point | undefined {
  return {
    ArrowUp: { row: row - 1, column },
    ArrowDown: { row: row + 1, column },
    ArrowLeft: { row, column: column - 1 },
    ArrowRight: { row, column: column + 1 },
    Home: { row, column: 0 },
    End: { row, column: size - 1 },
    PageUp: { row: 0, column },
    PageDown: { row: size - 1, column },
  }[key];
}

/** One listener on the grid serves all its cells, of which there can be 676. */
function onCell<E extends Event>(handle: (at: Point, event: E) => void) {
  return (event: E) => {
    const cell = (event.target as HTMLElement).dataset.cell;
    if (cell) handle(pointOf(cell), event);
  };
}

/** A sea as an ARIA grid: one tab stop, arrows to move, Enter or Space to act. */
export function Board(props: BoardProps) {
  const { size, notation, isZoomed, onAct, onPoint, onPress } = props;
  const [cursor, setCursor] = useState("A1");
  const input = useRef<Input>("mouse");
  const root = useRef<HTMLDivElement>(null);
  const hasActed = useRef(false);
  const lines = Array.from({ length: size }, (_, line) => line);
  const sighted = props.sighted ? pointOf(props.sighted) : null;
  const side = size * UNIT;
  const element = (cell: Cell) => root.current?.querySelector<HTMLElement>(`[data-cell=${cell}]`);

  // As play begins or ends, the focused control goes, and a player on the keys would start from the top.
  useLayoutEffect(() => {
    hasActed.current ||= Boolean(onAct);
    const isLost = document.activeElement === document.body && !matchMedia("(pointer: coarse)").matches;
    if (hasActed.current && isLost) element(cursor)?.focus({ preventScroll: true });
  }, [Boolean(onAct)]);

  useLayoutEffect(() => {
    const frame = root.current;
    if (!isZoomed || !frame) return;
    const { row, column } = sighted ?? pointOf(cursor);
    const offset = (line: number) => ((line + 0.5) / size) * frame.scrollWidth - frame.clientWidth / 2;
    frame.scrollTo(offset(column), offset(row));
  }, [isZoomed]);

  function onKeyDown(at: Point, event: KeyboardEvent) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const to = stepped(at, event.key, size);
    const acts = event.key === "Enter" || event.key === " ";
    if (to || acts) event.preventDefault();
    if (acts && !event.repeat) onAct?.(at, "keys");
    if (to && isInside(to, size)) element(cellAt(to))?.focus();
  }

  function onFocus(at: Point, event: FocusEvent) {
    setCursor(cellAt(at));
    if ((event.target as Element).matches(":focus-visible")) onPoint?.(at);
  }

  function onPointerDown(at: Point, event: PointerEvent) {
    input.current = event.pointerType === "mouse" ? "mouse" : "touch";
    onPress?.(at, event);
  }

  const labels = (axis: "row" | "column") => (
    <div class={`board-${axis}s`} aria-hidden="true">
      {lines.map((line) => (
        <span key={line} class={sighted?.[axis] === line ? "is-sighted" : undefined}>
          {notation[axis](line)}
        </span>
      ))}
    </div>
  );

  const renderCell = (cell: Cell) => (
    <div
      key={cell}
      role="gridcell"
      class={props.cellClass?.(cell)}
      data-cell={cell}
      aria-label={`${notation.name(cell)}, ${props.describe(cell)}`}
      tabIndex={cell === cursor ? 0 : -1}
    />
  );

  return (
    <div
      ref={root}
      class={`board ${isZoomed ? "is-zoomed" : size > MOST_LABELS ? "is-dense" : ""}`}
      style={{ "--size": size }}
    >
      {labels("column")}
      {labels("row")}
      <div class="board-sea">
        <svg viewBox={`0 0 ${side} ${side}`} aria-hidden="true">
          <path
            class="board-lines"
            d={lines
              .slice(1)
              .map((line) => `M${line * UNIT} 0v${side}M0 ${line * UNIT}h${side}`)
              .join("")}
          />
          {sighted && (
            <path
              class="board-sights"
              d={`M0 ${sighted.row * UNIT}h${side}v${UNIT}H0zM${sighted.column * UNIT} 0h${UNIT}v${side}h${-UNIT}z`}
            />
          )}
          {props.children}
        </svg>
        <div
          role="grid"
          aria-label={props.label}
          aria-readonly={!onAct}
          ref={props.gridRef}
          onKeyDown={onCell(onKeyDown)}
          onFocusIn={onCell(onFocus)}
          onFocusOut={(event) => event.currentTarget.matches(":hover") || onPoint?.(null)}
          onPointerOver={onCell((at, event: PointerEvent) => event.pointerType === "mouse" && onPoint?.(at))}
          onPointerLeave={(event) => event.pointerType === "mouse" && onPoint?.(null)}
          onPointerDown={onCell(onPointerDown)}
          onClick={onCell((at) => onAct?.(at, input.current))}
        >
          {lines.map((row) => (
            <div key={row} role="row">
              {lines.map((column) => renderCell(cellAt({ row, column })))}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
