/** The small controls around a board. */

import type { Signal } from "@preact/signals";
import type { Board } from "../../board";

const ICONS = {
  shuffle: "M3 7h3l9 10h6M3 17h3l2.5-2.8M21 7h-6l-2.5 2.8M18 4l3 3-3 3M18 14l3 3-3 3",
  clear: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
  turn: "M20 12a8 8 0 1 1-3-6.2L20 9M20 4v5h-5",
  layout: "M4 4h16v16H4zM8 8h5M16 11v5M8 13v3",
  zoom: "M10 17a7 7 0 1 1 .01 0M15 15l6 6M7 10h6M10 7v6",
  gun: "M12 18a6 6 0 1 1 .01 0M12 2v7M12 15v7M2 12h7M15 12h7",
  bomb: "M10 21a7 7 0 1 1 .01 0M15 9l3-3M19 2v1M22 5h-1M7 14q0-3 3-3",
  incendiary: "M12 21c-7 0-8-7-4-11 0 2 1 3 2 3-1-4 0-8 3-10 0 5 6 6 6 12 0 3-3 6-7 6z",
};

export function ToolIcon({ name }: { name: keyof typeof ICONS }) {
  return (
    <svg class="tool-icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface ToolProps {
  icon: keyof typeof ICONS;
  label: string;
  disabled: boolean;
  onClick(): void;
}

export function Tool({ icon, label, disabled, onClick }: ToolProps) {
  return (
    <button type="button" class="tool" disabled={disabled} onClick={onClick}>
      <ToolIcon name={icon} />
      {label}
    </button>
  );
}

// On a 360 px screen, a larger sea has cells under 26 px.
const LARGEST_PLAIN_SEA = 12;

export function ZoomTool({ board, isZoomed }: { board: Board; isZoomed: Signal<boolean> }) {
  if (Math.max(board.rows, board.columns) <= LARGEST_PLAIN_SEA) return null;
  const toggle = () => {
    isZoomed.value = !isZoomed.value;
  };
  return (
    <button type="button" class="tool zoom" aria-pressed={isZoomed.value} onClick={toggle}>
      <ToolIcon name="zoom" />
      Zoom
    </button>
  );
}
