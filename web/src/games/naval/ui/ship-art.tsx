import type { Direction, NavalRules, PlacedShip } from "../../../protocol";
import { boardOf } from "../../board";
import { poseIn } from "../logic/fleet";
import { extent, isStraight, parseShape, type Shape } from "../logic/shapes";
import { ShapedShip } from "./shaped-ship";
import { UNIT } from "./units";
import { Drifting } from "./weather";

export type ShipLook = "afloat" | "sunk" | "revealed" | "legal" | "illegal" | "lifted";

interface ShipOnSeaProps extends PlacedShip {
  rules: NavalRules;
  look: ShipLook;
  /** The gust that brought it there. */
  drift?: Direction;
}

export function ShipOnSea({ rules, ship, cells, look, drift }: ShipOnSeaProps) {
  if (cells.length === 0) return null;
  const board = boardOf(rules);
  const { shape, corner } = poseIn(rules, { ship, cells });
  const box = extent(shape);
  // Over a joined edge it is drawn on both sides, and so is one that has just glided across.
  const starts = (start: number, length: number, lines: number) =>
    board.wraps
      ? [start - lines, start, start + lines].filter((at) => at + length >= 0 && at <= lines)
      : [start];
  const places = starts(corner.row, box.rows, board.rows).flatMap((row) =>
    starts(corner.column, box.columns, board.columns).map((column) => `${column * UNIT} ${row * UNIT}`),
  );
  return (
    // It cuts off what lies beyond the sea.
    <svg width={board.columns * UNIT} height={board.rows * UNIT} aria-hidden="true">
      <Drifting toward={drift}>
        {places.map((place) => (
          <g key={place} class={`ship ship-${look}`} transform={`translate(${place})`}>
            <Drawing ship={ship} shape={shape} />
          </g>
        ))}
      </Drifting>
    </svg>
  );
}

/** A ship on its own, sized by the CSS variable `--cell`. */
export function ShipIcon({ ship, rows, look }: { ship: string; rows: readonly string[]; look: ShipLook }) {
  const shape = parseShape(rows);
  const box = extent(shape);
  return (
    <svg
      class={`ship-icon ship ship-${look} ${box.rows > 1 ? "is-tall" : ""}`}
      style={{ "--columns": box.columns, "--rows": box.rows }}
      viewBox={`0 0 ${box.columns * UNIT} ${box.rows * UNIT}`}
      aria-hidden="true"
    >
      <Drawing ship={ship} shape={shape} />
    </svg>
  );
}

function Drawing({ ship, shape }: { ship: string; shape: Shape }) {
  if (!isStraight(shape)) return <ShapedShip shape={shape} />;
  const Vessel = ship === "SUBMARINE" ? Submarine : shape.length >= 5 ? Carrier : Warship;
  return (
    <g transform={extent(shape).rows > 1 ? `translate(${UNIT} 0) rotate(90)` : undefined}>
      <Vessel length={shape.length * UNIT} />
    </g>
  );
}

// Straight ships are drawn from above, stern at x = 0, keel along y = 10.

function Warship({ length }: { length: number }) {
  const bow = Math.min(20, length - 9);
  const guns = Array.from({ length: length / UNIT }, (_, cell) => cell).filter((cell) => cell !== 1);
  return (
    <>
      <path
        class="hull"
        d={`M6 3.5H${length - bow}q${bow * 0.6} 0 ${bow - 1.5} 6.5q${-bow * 0.4 + 1.5} 6.5 ${1.5 - bow} 6.5H6q-4 0-4-6.5t4-6.5z`}
      />
      {length > UNIT && (
        <>
          <rect class="deck" x="20" y="6.5" width={length > 2 * UNIT ? 16 : 10} height="7" rx="2" />
          <circle class="fitting" cx="25" cy="10" r="1.7" />
        </>
      )}
      {guns.map((cell) => (
        <g
          key={cell}
          transform={
            cell === 0 && length > UNIT ? "translate(12 10) scale(-1 1)" : `translate(${cell * UNIT + 6} 10)`
          }
        >
          <path class="barrel" d="M0-1h7M0 1h7" />
          <circle class="deck" r="3" />
        </g>
      ))}
    </>
  );
}

function Carrier({ length }: { length: number }) {
  return (
    <>
      <path class="hull" d={`M2 5l4-2.5H${length - 16}L${length - 2} 6v8l-14 3.5H6L2 15z`} />
      <path class="runway" d={`M8 9H${length - 8}`} />
      <rect class="deck" x={length / 2 - 6} y="12.5" width="18" height="4" rx="1.2" />
    </>
  );
}

function Submarine({ length }: { length: number }) {
  return (
    <>
      <path class="hull" d={`M2 5l6 3.5Q13 5 18 5H${length - 10}q8 0 8 5t-8 5H18q-5 0-10-3.5L2 15z`} />
      <path class="barrel" d={`M${length * 0.55} 5.5v9`} />
      <rect class="deck" x={length * 0.55 - 7} y="7.8" width="13" height="4.4" rx="2.2" />
    </>
  );
}
