import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Board, cellAt, type Point } from "../../board";
import { type Dot, objection, type Path, type Stroke, starts, targets } from "../logic/path";

export type StrokeInput = ReturnType<typeof useStroke>;

/** Choosing a stroke, by two presses or one drag. Without `draw` it is not this player's turn. */
export function useStroke(board: Board, path: Path, draw: ((stroke: Stroke) => void) | null) {
  const chosen = useSignal<Dot | null>(null);
  const complaint = useSignal("");
  /** Where the pointer is, in dots and fractions of them. */
  const tip = useSignal<Point | null>(null);
  const pressed = useRef<Dot | null>(null);
  const open = draw ? starts(board, path) : [];
  const from = open.find((dot) => dot === chosen.value || open.length === 1) ?? null;

  function choose(dot: Dot | null) {
    chosen.value = dot;
    complaint.value = "";
  }
  useLayoutEffect(() => choose(null), [path.dots.size, board]);

  function attempt(stroke: Stroke) {
    complaint.value = objection(board, path, stroke) ?? "";
    if (!complaint.value) draw?.(stroke);
  }

  function dotAt(point: Point | null): Dot | null {
    const nearest = point && { row: Math.round(point.row), column: Math.round(point.column) };
    return nearest && board.contains(nearest) ? cellAt(nearest) : null;
  }

  const reachable = from ? targets(board, path, from) : [];
  return {
    open,
    from,
    reachable,
    tip: tip.value,
    aim: reachable.find((dot) => dot === dotAt(tip.value)) ?? null,
    complaint: complaint.value,
    letGo: () => choose(null),
    press(dot: Dot) {
      if (!draw) return;
      if (dot === from) choose(null);
      else if (open.includes(dot) && !reachable.includes(dot)) choose(dot);
      else attempt({ from: from ?? dot, to: dot });
    },
    down(point: Point) {
      pressed.current = open.find((dot) => dot === dotAt(point)) ?? null;
    },
    move(point: Point) {
      tip.value = point;
      if (pressed.current && pressed.current !== dotAt(point)) choose(pressed.current);
    },
    /** Null if the pointer has left, or was taken away. */
    up(point: Point | null) {
      const [start, end] = [pressed.current, dotAt(point)];
      pressed.current = null;
      tip.value = null;
      if (start && end && start !== end) attempt({ from: start, to: end });
    },
  };
}
