import type { ComponentChildren, Ref } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isFocusFree } from "../../../focus";
import { range } from "../../../widgets/choice";
import { type Board, type Cell, cellAt, type Point, pointOf } from "../../board";
import { hasModifier, pointAfterKey } from "../../grid-input";
import type { Notation } from "../logic/notation";
import { Mark } from "./mark";
import { UNIT } from "./units";

export type Input = "mouse" | "touch" | "keys";

// With more columns than this, their numbers would run into each other.
const MOST_LABELS = 20;

interface SeaGridProps {
  board: Board;
  notation: Notation;
  label: string;
  /** What a screen reader says after the cell's name. */
  describe(cell: Cell): string;
  cellClass?(cell: Cell): string | undefined;
  /** The cell whose row and column stand out. */
  highlighted?: Cell;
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

/** One listener on the grid serves all its cells, of which there can be 676. */
function onCell<E extends Event>(handle: (at: Point, event: E) => void) {
  return (event: E) => {
    const cell = (event.target as HTMLElement).dataset.cell;
    if (cell) handle(pointOf(cell), event);
  };
}

/** A sea as an ARIA grid: one tab stop, arrows to move, Enter or Space to act. */
export function SeaGrid(props: SeaGridProps) {
  const { board, notation, isZoomed, onAct, onPoint, onPress } = props;
  const [cursor, setCursor] = useState("A1");
  const input = useRef<Input>("mouse");
  const root = useRef<HTMLDivElement>(null);
  const hasActed = useRef(false);
  const lines = { row: range(0, board.rows - 1), column: range(0, board.columns - 1) };
  const highlighted = props.highlighted ? pointOf(props.highlighted) : null;
  const [width, height] = [board.columns * UNIT, board.rows * UNIT];
  const element = (cell: Cell) => root.current?.querySelector<HTMLElement>(`[data-cell=${cell}]`);

  // As play begins or ends, the focused control goes, and a player on the keys would start from the top.
  useLayoutEffect(() => {
    hasActed.current ||= Boolean(onAct);
    const isLost = isFocusFree() && !matchMedia("(pointer: coarse)").matches;
    if (hasActed.current && isLost) element(cursor)?.focus({ preventScroll: true });
  }, [Boolean(onAct)]);

  useLayoutEffect(() => {
    const frame = root.current;
    if (!isZoomed || !frame) return;
    const { row, column } = highlighted ?? pointOf(cursor);
    frame.scrollTo(
      ((column + 0.5) / board.columns) * frame.scrollWidth - frame.clientWidth / 2,
      ((row + 0.5) / board.rows) * frame.scrollHeight - frame.clientHeight / 2,
    );
  }, [isZoomed]);

  function onKeyDown(at: Point, event: KeyboardEvent) {
    if (hasModifier(event)) return;
    const to = pointAfterKey(board, at, event.key);
    const acts = event.key === "Enter" || event.key === " ";
    if (to || acts) event.preventDefault();
    if (acts && !event.repeat) onAct?.(at, "keys");
    if (to) element(cellAt(to))?.focus();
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
    <div class={`board-${axis}s`} aria-hidden="true" translate={false}>
      {lines[axis].map((line) => (
        <span key={line} class={highlighted?.[axis] === line ? "is-highlighted" : undefined}>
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
      aria-label={`${notation.name(cell)}, ${board.islands.has(cell) ? "island" : props.describe(cell)}`}
      tabIndex={cell === cursor ? 0 : -1}
    />
  );

  const across = lines.row.slice(1).map((row) => `M0 ${row * UNIT}h${width}`);
  const down = lines.column.slice(1).map((column) => `M${column * UNIT} 0v${height}`);
  return (
    <div
      ref={root}
      class={`board ${isZoomed ? "is-zoomed" : board.columns > MOST_LABELS ? "is-dense" : ""}`}
      style={{
        "--rows": board.rows,
        "--columns": board.columns,
        "--lines": Math.max(board.rows, board.columns),
      }}
    >
      {labels("column")}
      {labels("row")}
      <div class={`board-sea cells ${board.wraps ? "is-joined" : ""}`}>
        <svg viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
          <path class="board-lines" d={[...across, ...down].join("")} />
          {highlighted && (
            <path
              class="board-highlight"
              d={`M0 ${highlighted.row * UNIT}h${width}v${UNIT}H0zM${highlighted.column * UNIT} 0h${UNIT}v${height}h${-UNIT}z`}
            />
          )}
          {[...board.islands].map((cell) => (
            <Mark key={cell} cell={cell} kind="island" />
          ))}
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
          {board.grid.map((cells) => (
            <div key={cells[0]} role="row">
              {cells.map(renderCell)}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
