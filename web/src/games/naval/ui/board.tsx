import type { ComponentChildren, Ref } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Cell, cellAt, isInside, type Point, rowLetter } from "../logic/cells";
import { UNIT } from "./ship-art";

export type Input = "mouse" | "touch" | "keys";

interface BoardProps {
  size: number;
  label: string;
  /** What a screen reader says after the cell's name. */
  describe(cell: Cell): string;
  cellClass?(cell: Cell): string | undefined;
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

/** A sea as an ARIA grid: one tab stop, arrows to move, Enter or Space to act. */
export function Board(props: BoardProps) {
  const { size, onAct, onPoint, onPress } = props;
  const [cursor, setCursor] = useState("A1");
  const input = useRef<Input>("mouse");
  const root = useRef<HTMLDivElement>(null);
  const lines = Array.from({ length: size }, (_, line) => line);

  function focus(cell: Cell, options?: FocusOptions) {
    root.current?.querySelector<HTMLElement>(`[data-cell=${cell}]`)?.focus(options);
  }

  // The button that led here has gone, and a player on the keys would have to start from the top.
  useLayoutEffect(() => {
    if (onAct && document.activeElement === document.body) focus(cursor, { preventScroll: true });
  }, []);

  function onKeyDown(event: KeyboardEvent, at: Point) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const to = stepped(at, event.key, size);
    const acts = event.key === "Enter" || event.key === " ";
    if (to || acts) event.preventDefault();
    if (acts && !event.repeat) onAct?.(at, "keys");
    if (to && isInside(to, size)) focus(cellAt(to));
  }

  function renderCell(at: Point) {
    const cell = cellAt(at);
    return (
      <div
        key={cell}
        role="gridcell"
        class={props.cellClass?.(cell)}
        data-cell={cell}
        aria-label={`${cell}, ${props.describe(cell)}`}
        tabIndex={cell === cursor ? 0 : -1}
        onKeyDown={(event) => onKeyDown(event, at)}
        onFocus={() => {
          setCursor(cell);
          onPoint?.(at);
        }}
        onPointerEnter={(event) => event.pointerType === "mouse" && onPoint?.(at)}
        onPointerDown={(event) => {
          input.current = event.pointerType === "mouse" ? "mouse" : "touch";
          onPress?.(at, event);
        }}
        onClick={() => onAct?.(at, input.current)}
      />
    );
  }

  return (
    <div ref={root} class="board" style={{ "--size": size }}>
      <div class="board-columns" aria-hidden="true">
        {lines.map((column) => (
          <span key={column}>{column + 1}</span>
        ))}
      </div>
      <div class="board-rows" aria-hidden="true">
        {lines.map((row) => (
          <span key={row}>{rowLetter(row)}</span>
        ))}
      </div>
      <div class="board-sea">
        <svg viewBox={`0 0 ${size * UNIT} ${size * UNIT}`} aria-hidden="true">
          <path
            class="board-lines"
            d={lines
              .slice(1)
              .map((line) => `M${line * UNIT} 0v${size * UNIT}M0 ${line * UNIT}h${size * UNIT}`)
              .join("")}
          />
          {props.children}
        </svg>
        <div
          role="grid"
          aria-label={props.label}
          aria-readonly={!onAct}
          ref={props.gridRef}
          onPointerLeave={() => onPoint?.(null)}
        >
          {lines.map((row) => (
            <div key={row} role="row">
              {lines.map((column) => renderCell({ row, column }))}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
