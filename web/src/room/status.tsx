import { useEffect } from "preact/hooks";
import type { GameProps } from "../games/game";
import { hasEnded } from "../table/room";
import type { Table } from "../table/table";
import { useTitle } from "../widgets/page";
import { Afterwards, Debrief, epilogue } from "./result";
import { Countdown } from "./timer";
import { headline, tabTitle } from "./wording";

// Time to read two lines twice.
const REFUSAL_MS = 6000;

/** Always says what is happening. During play it keeps its height, so the board never moves. */
export function Status({ table, room }: GameProps) {
  const { seat, viewer, venue } = table;
  const { next, round } = room;
  const link = table.link.value;
  const isOver = hasEnded(room);
  const isCutOff = link.state === "reconnecting";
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
        {isOver && <p>{epilogue({ table, room })}</p>}
      </div>
      {deadline && <Countdown table={table} deadline={deadline} />}
      {isOver && <Debrief table={table} room={room} />}
      {isOver && <Afterwards table={table} room={room} />}
      {!room.closed && <Toast table={table} />}
    </section>
  );
}

/** Passing trouble. It floats over the game. */
function Toast({ table }: { table: Table }) {
  const [link, refusal] = [table.link.value, table.refusal.value];
  useEffect(() => {
    if (!refusal) return;
    const timer = setTimeout(() => {
      table.refusal.value = null;
    }, REFUSAL_MS);
    return () => clearTimeout(timer);
  }, [refusal]);
  const sentence = link.state === "reconnecting" ? link.sentence : refusal;
  return sentence ? (
    <p class="notice toast" role="alert">
      {sentence}
    </p>
  ) : null;
}
