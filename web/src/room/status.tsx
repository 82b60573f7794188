import { useLayoutEffect } from "preact/hooks";
import { Link } from "wouter-preact";
import type { GameProps } from "../games/game";
import { notifyOfTurn } from "../notifications";
import { hasEnded, isRelaxed, isToMove, opposite } from "../table/room";
import { seatPath } from "../table/saved-seat";
import { useTitle } from "../widgets/page";
import { Clock } from "./clock";
import { endingText, ResultActions, ResultDetails } from "./result";
import { Toast } from "./toast";
import { absenceSentence, headline, nameIn, tabTitle } from "./wording";

/** Always says what is happening. During play it keeps its height, so the board never moves. */
export function Status({ table, room }: GameProps) {
  const { seat, viewer, venue } = table;
  const isOver = hasEnded(room);
  const isOut = table.isOut.value && !room.closed;
  const isCutOff = isOut || table.connection.value.state === "reconnecting";
  const trouble = isOut ? "Waiting for the server…" : "Reconnecting…";
  const isYours = !isCutOff && seat && isToMove(room.next, seat);
  const absence = !isCutOff && absenceSentence(room, viewer);
  const mayGo =
    seat && !isYours && !isCutOff && !isOver && isRelaxed(room) && (absence || !room.players.guest);
  useTitle(isCutOff ? trouble : tabTitle(room, viewer));
  useTurnNotice({ table, room });

  const hasWon = viewer && room.round.result?.winner === viewer;
  const mood = isOver ? (hasWon ? "won" : "over") : isYours ? "yours" : absence ? "calm" : "theirs";
  return (
    <section class={`status status-${mood}`} aria-label="Status">
      <div role="status">
        <h1>{isCutOff ? trouble : absence || headline(room, viewer)}</h1>
        {isOver && <p>{endingText({ table, room })}</p>}
      </div>
      {venue === "online" && !isOut && !isOver && <Clock table={table} room={room} />}
      {mayGo && (
        <Link href="/" class="button quiet">
          Menu
        </Link>
      )}
      {isOver && <ResultDetails table={table} room={room} />}
      {isOver && <ResultActions table={table} room={room} />}
      {!room.closed && <Toast table={table} room={room} />}
    </section>
  );
}

function useTurnNotice({ table: { seat, venue }, room }: GameProps): void {
  const isDue = venue === "online" && seat && room.players.guest && isToMove(room.next, seat);
  useLayoutEffect(() => {
    if (isDue) notifyOfTurn(seatPath({ roomCode: room.opened.roomCode, seat }), nameIn(room, opposite(seat)));
  }, [isDue]);
}
