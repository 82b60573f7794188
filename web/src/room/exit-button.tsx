import { Link, useLocation } from "wouter-preact";
import type { GameProps } from "../games/game";
import { hasEnded, isRelaxed } from "../table/room";
import type { Table } from "../table/table";
import { ConfirmButton } from "../widgets/confirm";
import { tournamentPath } from "./way-back";

export function useLeave(table: Table): () => Promise<void> {
  const [, navigate] = useLocation();
  return async () => {
    const leaving = table.seat && table.send({ type: "LEAVE" });
    // The server is told after the player has gone, whenever it can be reached: see `resumeSeat`.
    if (table.venue !== "online") await leaving;
    const room = table.room.value;
    navigate((room && tournamentPath({ table, room })) ?? "/");
  };
}

/** Resigns a game in play, or leaves a room where none has begun. The result has buttons of its own. */
export function ExitButton({ table, room }: GameProps) {
  const leave = useLeave(table);
  if (hasEnded(room)) return null;
  if (table.venue === "shared") {
    const restart = () => table.send({ type: "REMATCH" });
    return room.round.events.length > 0 ? (
      <ConfirmButton
        label="New game"
        question="Start a new game? This one will be lost."
        onConfirm={restart}
      />
    ) : (
      <button type="button" class="quiet" onClick={restart}>
        New game
      </button>
    );
  }
  const isUnderWay = room.players.guest && room.next && room.next.action !== "READY";
  const pause = isRelaxed(room) && (
    <p class="muted">
      To go on later, <Link href="/">go to the menu</Link> instead. The game will wait.
    </p>
  );
  return isUnderWay ? (
    <ConfirmButton
      key="resign"
      label="Resign"
      question="Resign? Your opponent wins this game."
      disabled={table.isSending("RESIGN") || room.next?.action === "REVEAL"}
      onConfirm={() => table.send({ type: "RESIGN" })}
    >
      {pause}
    </ConfirmButton>
  ) : (
    <ConfirmButton
      key="leave"
      label="Leave"
      question={
        room.opened.singleRound
          ? "Leave? You lose this game."
          : table.venue === "online"
            ? "Leave? The room will close."
            : "Leave this game?"
      }
      onConfirm={leave}
    >
      {pause}
    </ConfirmButton>
  );
}
