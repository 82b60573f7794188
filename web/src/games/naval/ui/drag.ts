import type { Board, Point } from "../../board";
import { pointerOn } from "../../grid-input";

// Less than this is a tap by an unsteady finger.
const DRAG_THRESHOLD_PX = 8;

interface DragListener {
  start(): void;
  /** Null while the pointer is off the board. */
  move(at: Point | null): void;
  drop(at: Point | null): void;
}

/** Follow a pressed pointer over a board. The listener hears nothing if the press stays a tap. */
export function followDrag(press: PointerEvent, grid: Element, board: Board, listener: DragListener): void {
  if (press.button !== 0 || !press.isPrimary) return;
  const done = new AbortController();
  let isDragging = false;

  function pointUnder(event: PointerEvent): Point | null {
    const { row, column } = pointerOn(board, grid, event);
    const at = { row: Math.floor(row), column: Math.floor(column) };
    // A zoomed sea reaches beyond its frame.
    const isInView = grid.contains(document.elementFromPoint(event.clientX, event.clientY));
    return isInView && board.contains(at) ? at : null;
  }

  function move(event: PointerEvent) {
    const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
    if (!isDragging && distance < DRAG_THRESHOLD_PX) return;
    if (!isDragging) listener.start();
    isDragging = true;
    listener.move(pointUnder(event));
  }

  function release(event: PointerEvent) {
    done.abort();
    if (!isDragging) return;
    swallowClick();
    listener.drop(event.type === "pointerup" ? pointUnder(event) : null);
  }

  // Chromium otherwise takes a quick drag for a fling, and spends the next tap on stopping it.
  const holdStill = (event: TouchEvent) => isDragging && event.cancelable && event.preventDefault();
  window.addEventListener("touchmove", holdStill, { passive: false, signal: done.signal });

  const handlers = { pointermove: move, pointerup: release, pointercancel: release };
  for (const type of ["pointermove", "pointerup", "pointercancel"] as const) {
    const handle = (event: PointerEvent) => event.pointerId === press.pointerId && handlers[type](event);
    window.addEventListener(type, handle, { signal: done.signal });
  }
}

/** A short drag ends in a click as well, which must not count as a tap. */
function swallowClick(): void {
  const done = new AbortController();
  const options = { capture: true, signal: done.signal };
  window.addEventListener("click", (click) => click.stopPropagation(), options);
  for (const type of ["click", "pointerdown", "keydown"])
    window.addEventListener(type, () => done.abort(), options);
}
