import { useEffect } from "preact/hooks";
import type { GameProps } from "../games/game";
import { hasEnded } from "../table/room";
import type { Table } from "../table/table";
import { useTitle } from "../widgets/page";
import { endingText, ResultActions, ResultDetails } from "./result";
import { Countdown } from "./timer";
import { headline, tabTitle } from "./wording";

// Time to read two lines twice.
const REFUSAL_MS = 6000;

/** Always says what is happening. During play it keeps its height, so the board never moves. */
export function Status({ table, room }: GameProps) {
  const { seat, viewer, venue } = table;
  const { next, round } = room;
  const connection = table.connection.value;
  const isOver = hasEnded(room);
  const isCutOff = connection.state === "reconnecting";
  const isYours = !isCutOff && seat && next?.seats.includes(seat) && next.action !== "REPORT";
  // An answer's own time limit is of interest only when it is late, which the next event would tell.
  const isClocked = next?.action === "REVEAL" || (room.opened.turnSeconds && next?.action !== "REPORT");
  const deadline = isClocked && venue === "online" && next?.deadline;
  useTitle(isCutOff ? "Reconnecting…" : tabTitle(room, viewer));

  const hasWon = viewer && round.result?.winner === viewer;
  const mood = isOver ? (hasWon ? "won" : "over") : isYours ? "yours" : "theirs";
  return (
    <section class={`status status-${mood}`} aria-label="Status">
      <div role="status">
        <h1>{isCutOff ? "Reconnecting…" : headline(room, viewer)}</h1>
        {isOver && <p>{endingText({ table, room })}</p>}
      </div>
      {deadline && <Countdown table={table} deadline={deadline} />}
      {isOver && <ResultDetails table={table} room={room} />}
      {isOver && <ResultActions table={table} room={room} />}
      {!room.closed && <Toast table={table} />}
    </section>
  );
}

/** Passing trouble. It floats over the game. */
function Toast({ table }: { table: Table }) {
  const [connection, refusal] = [table.connection.value, table.refusal.value];
  useEffect(() => {
    if (!refusal) return;
    const timer = setTimeout(() => {
      table.refusal.value = null;
    }, REFUSAL_MS);
    return () => clearTimeout(timer);
  }, [refusal]);
  const sentence = connection.state === "reconnecting" ? connection.sentence : refusal;
  return sentence ? (
    <p class="notice toast" role="alert">
      {sentence}
    </p>
  ) : null;
}
