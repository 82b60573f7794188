import type { Seat } from "../../../protocol";
import { subject } from "../../../room/wording";
import type { GameProps } from "../../game";
import { type Path, pathOf, strokesIn } from "../logic/path";
import { Dots } from "./dots";
import { Drawing, Ink } from "./drawing";
import { type Pen, usePen } from "./pen";

function advice(pen: Pen, path: Path): string {
  if (pen.complaint) return pen.complaint;
  if (pen.from) return `Draw from ${pen.from} to a ringed dot.`;
  if (pen.open.length === 0) return "";
  return path.ends.length === 0 ? "Start the path at any dot." : `Go on from ${pen.open.join(" or ")}.`;
}

/** The board and what is said about it. `pen` is the seat that may draw here now, if any. */
export function Sheet({ table, room, pen: holder }: GameProps & { pen: Seat | null }) {
  const { size } = room.opened.rules;
  const strokes = strokesIn(room.round.events);
  const path = pathOf(size, strokes);
  const pen = usePen(size, path, holder && ((stroke) => void table.send({ type: "DRAW", ...stroke })));
  const who = (seat: Seat) => subject(room, seat, table.viewer);
  const last = strokes.at(-1);
  return (
    <div class="line">
      <div class={holder ? `line-board by-${holder}` : "line-board"}>
        <Drawing size={size} strokes={strokes} path={path} pen={pen} />
        <Dots key={size} size={size} path={path} pen={pen} />
      </div>
      <div class="line-notes">
        <ul class="line-legend" aria-label="Players">
          {(["host", "guest"] as const).map((seat) => (
            <li key={seat}>
              <svg viewBox="0 0 64 16" aria-hidden="true">
                <Ink seat={seat} d="M8 8h48" />
              </svg>
              <span>{who(seat)}</span>
            </li>
          ))}
        </ul>
        <div class="line-words" aria-live="polite">
          <p>{last && `${who(last.seat)} drew ${last.from} to ${last.to}.`}</p>
          <p class="line-advice">
            {advice(pen, path)}
            {pen.from && <span class="unseen"> You can reach {pen.reachable.toSorted().join(", ")}.</span>}
          </p>
        </div>
        <p class="line-credit">
          Whoever draws the last line loses. <cite>Hold That Line</cite> is by Sid Sackson.
        </p>
      </div>
    </div>
  );
}
