import type { Seat } from "../../../protocol";
import { subject } from "../../../room/wording";
import { boardOf } from "../../board";
import type { ScreenProps } from "../../game";
import { type Path, pathOf, strokesIn } from "../logic/path";
import { DotGrid } from "./dot-grid";
import { Drawing, StrokeArt } from "./drawing";
import { type StrokeInput, useStroke } from "./use-stroke";

function advice(input: StrokeInput, path: Path): string {
  if (input.complaint) return input.complaint;
  if (input.from) return `Draw from ${input.from} to a ringed dot.`;
  if (input.open.length === 0) return "";
  return path.ends.length === 0 ? "Start the path at any dot." : `Go on from ${input.open.join(" or ")}.`;
}

/** The board and what is said about it. */
export function LineScreen({ table, room, lesson }: ScreenProps) {
  const board = boardOf(room.opened.rules);
  const mayDraw = table.turn.value?.action === "DRAW" && room.players.guest;
  const drawer = mayDraw ? table.seat : null;
  const strokes = strokesIn(room.round.events);
  const path = pathOf(board, strokes);
  const input = useStroke(board, path, drawer && ((stroke) => void table.send({ type: "DRAW", ...stroke })));
  const who = (seat: Seat) => subject(room, seat, table.viewer);
  const last = strokes.at(-1);
  return (
    <div class="line">
      <div class={drawer ? `line-board cells by-${drawer}` : "line-board cells"} translate={false}>
        <Drawing board={board} strokes={strokes} path={path} input={input} choice={lesson?.choice} />
        <DotGrid key={board.dimensions} board={board} path={path} input={input} />
      </div>
      <div class="line-notes">
        <ul class="line-legend" aria-label="Players">
          {(["host", "guest"] as const).map((seat) => (
            <li key={seat}>
              <svg viewBox="0 0 64 16" aria-hidden="true">
                <StrokeArt seat={seat} d="M8 8h48" />
              </svg>
              <span>{who(seat)}</span>
            </li>
          ))}
        </ul>
        <div class="line-words" aria-live="polite">
          <p>{last && `${who(last.seat)} drew ${last.from} to ${last.to}.`}</p>
          <p class="line-advice">
            {advice(input, path)}
            {input.from && (
              <span class="sr-only"> You can reach {input.reachable.toSorted().join(", ")}.</span>
            )}
          </p>
        </div>
        <p class="line-credit">
          Whoever draws the last line loses. <cite>Hold That Line</cite> is by Sid Sackson.
        </p>
      </div>
    </div>
  );
}
