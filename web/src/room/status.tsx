import { useEffect, useState } from "preact/hooks";
import type { GameProps } from "../games/game";
import { hasEnded } from "../table/room";
import type { Table } from "../table/table";
import { useTitle } from "../widgets/page";
import { endingText, ResultActions, ResultDetails } from "./result";
import { Countdown } from "./timer";
import { headline, tabTitle } from "./wording";

// Time to read two lines twice.
const REFUSAL_MS = 6000;
const OUTAGE =
  "The server is in trouble. Your game is kept, and you cannot run out of time meanwhile. Play goes on by itself.";
const OUTAGE_WATCHED = "The server is in trouble. The game is kept, and goes on by itself.";
const MOVES_LOST =
  "The server has gone back to an earlier copy of this game, so the last moves were lost. Play goes on from here.";

/** Always says what is happening. During play it keeps its height, so the board never moves. */
export function Status({ table, room }: GameProps) {
  const { seat, viewer, venue } = table;
  const { next, round } = room;
  const connection = table.connection.value;
  const isOver = hasEnded(room);
  const isOut = table.outage.value && !room.closed;
  const isCutOff = isOut || connection.state === "reconnecting";
  const trouble = isOut ? "Waiting for the server…" : "Reconnecting…";
  const isYours = !isCutOff && seat && next?.seats.includes(seat) && next.action !== "REPORT";
  // An answer's own time limit is of interest only when it is late, which the next event would tell.
  const isClocked = next?.action === "REVEAL" || (room.opened.turnSeconds && next?.action !== "REPORT");
  const deadline = isClocked && venue === "online" && !isOut && next?.deadline;
  useTitle(isCutOff ? trouble : tabTitle(room, viewer));

  const hasWon = viewer && round.result?.winner === viewer;
  const mood = isOver ? (hasWon ? "won" : "over") : isYours ? "yours" : "theirs";
  return (
    <section class={`status status-${mood}`} aria-label="Status">
      <div role="status">
        <h1>{isCutOff ? trouble : headline(room, viewer)}</h1>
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
  const [restoresRead, setRestoresRead] = useState(0);
  const outage = table.outage.value && (table.seat ? OUTAGE : OUTAGE_WATCHED);
  const trouble = outage || (connection.state === "reconnecting" && connection.sentence);
  // It stays until it is read: the player may be away from the screen, and the board has changed.
  if (!trouble && table.restores.value > restoresRead) {
    return (
      <p class="notice toast is-lasting" role="alert">
        {MOVES_LOST}
        <button type="button" onClick={() => setRestoresRead(table.restores.value)}>
          OK
        </button>
      </p>
    );
  }
  const sentence = trouble || refusal;
  return sentence ? (
    <p class="notice toast" role="alert">
      {sentence}
    </p>
  ) : null;
}
