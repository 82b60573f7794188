import type { Seat } from "../protocol";
import type { Room } from "../table/room";

export type SoundName = "arrival" | "chat" | "turn" | "line" | "miss" | "hit" | "sunk" | "won" | "over";

/** The one sound for a change in the room: that of the most important thing to have happened. */
export function soundFor(before: Room, after: Room, viewer: Seat | null): SoundName | null {
  const { result, events } = after.round;
  if (result && !before.round.result) return viewer && result.winner === viewer ? "won" : "over";
  if (after.players.guest && !before.players.guest) return "arrival";

  const news = events.filter((event) => event.n > before.n);
  const outcomes = news
    .flatMap((event) => (event.type === "REPORTED" ? event.results : []))
    .map((r) => r.outcome);
  if (outcomes.length > 0)
    return outcomes.includes("SUNK") ? "sunk" : outcomes.includes("HIT") ? "hit" : "miss";
  if (news.some((event) => event.type === "DREW")) return "line";

  const isToMove = ({ next }: Room) => viewer && next?.action === "FIRE" && next.seats.includes(viewer);
  if (isToMove(after) && !isToMove(before)) return "turn";
  const isSpokenTo = viewer && after.chat.slice(before.chat.length).some((line) => line.seat !== viewer);
  return isSpokenTo ? "chat" : null;
}
