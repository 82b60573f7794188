/** How each of the player's games stands, in the menu's words. */

import type { RoomInfo, Seat } from "../protocol";

import { opposite } from "../table/room";
import type { SavedSeat } from "../table/saved-seat";
import { titleOf } from "./choices";

/** In the order of the list. */
export const KINDS = ["yours", "result", "theirs", "unknown"] as const;

export interface Standing {
  kind: (typeof KINDS)[number];
  state: string;
  /** A few more words. They follow the time left, if there is a `due`. */
  note?: string;
  opponent?: string;
  game?: string;
  /** When the player loses by not coming, in the server's time. */
  due?: number;
  isLive?: boolean;
}

const SEE_RESULT = { kind: "result", note: "See the result" } as const;

export function resultStanding(winner: Seat | null, seat: Seat): Standing {
  return { ...SEE_RESULT, state: winner ? (winner === seat ? "You won" : "You lost") : "Nobody won" };
}

export function standingOf(saved: SavedSeat, info: RoomInfo, now: number): Standing {
  const rival = opposite(saved.seat);
  const opponent = info.freeSeat ? undefined : (saved.opponent ?? info.names[rival] ?? titleOf(rival));
  return { game: info.game, opponent, ...progress(saved, info, now) };
}

function progress({ seat, rematch, away }: SavedSeat, info: RoomInfo, now: number): Standing {
  const { result, next } = info;
  if (result && rematch === info.round) return { kind: "theirs", state: "Rematch offered" };
  if (result) return resultStanding(result.winner, seat);
  // A gateway of 0.1 tells only the phase.
  if (info.phase === "finished") return { ...SEE_RESULT, state: "Over" };
  const isLive = info.pace !== "relaxed";
  if (info.freeSeat) return { kind: "theirs", state: "Nobody has joined", isLive };

  const isYours = next?.seats.includes(seat);
  const state = isYours ? "Your turn" : next ? "Their turn" : "Under way";
  // A game that has outlasted `away` is being played elsewhere, or the server has allowed more time.
  const dues = [away && away.due > now + away.skewMs && away.due, isYours && next?.deadline];
  const due = dues.filter((time) => typeof time === "number").sort((a, b) => a - b)[0];
  const standing = { kind: isYours ? "yours" : "theirs", state, due, isLive } as const;
  if (due) return { ...standing, note: isLive ? "to return" : "left" };
  return isLive ? { ...standing, note: "Being away loses" } : standing;
}
