/** Keys and pointers on a board, the same in every game. */

import { type Board, type Point, stepFrom } from "./board";

const KEY_STEPS: Record<string, Point> = {
  ArrowUp: { row: -1, column: 0 },
  ArrowDown: { row: 1, column: 0 },
  ArrowLeft: { row: 0, column: -1 },
  ArrowRight: { row: 0, column: 1 },
  Home: { row: 0, column: -Infinity },
  End: { row: 0, column: Infinity },
  PageUp: { row: -Infinity, column: 0 },
  PageDown: { row: Infinity, column: 0 },
};

/** Where a key moves the focus from `at`. Undefined for a key that does not move it. */
export function pointAfterKey(board: Board, at: Point, key: string): Point | undefined {
  const step = KEY_STEPS[key];
  return step && board.clamp(stepFrom(at, step));
}

/** With one of these held down, a key is the browser's shortcut and not ours. */
export function hasModifier(event: KeyboardEvent): boolean {
  return event.altKey || event.ctrlKey || event.metaKey;
}

/** Where the pointer is over `grid`, in cells and fractions of them from its top left corner. */
export function pointerOn(board: Board, grid: Element, event: PointerEvent): Point {
  const box = grid.getBoundingClientRect();
  return {
    row: ((event.clientY - box.top) / box.height) * board.rows,
    column: ((event.clientX - box.left) / box.width) * board.columns,
  };
}
