/** The limits on time that can end a game. All times are the server's, in epoch milliseconds. */

import { config } from "../net/config";
import type { Next, Seat, TimeLimit } from "../protocol";
import { hasBegun, hasEnded, isRelaxed, type Room } from "./room";

export interface Limit {
  kind: TimeLimit;
  due: number;
}

const KINDS: Partial<Record<Next["action"], TimeLimit>> = {
  READY: "placing",
  REPORT: "answer",
  REVEAL: "proof",
};

function limit(kind: TimeLimit, due: number | null | undefined): Limit | null {
  return due ? { kind, due } : null;
}

export function earliest(...limits: (Limit | null)[]): Limit | null {
  return limits.filter((each) => each !== null).sort((a, b) => a.due - b.due)[0] ?? null;
}

/** How long a seat of a live room may be away. A room that was opened by 0.1 does not say. */
export function awayMs({ awaySeconds }: { awaySeconds?: number | null }): number {
  return (awaySeconds ?? config.value.roomIdleTimeoutSeconds) * 1000;
}

/** The clock on whatever is awaited. */
export function clockOf({ next }: Room): Limit | null {
  return next && limit(KINDS[next.action] ?? "turn", next.deadline);
}

/** When the invitation ends or, once it has been taken, the round. */
export function lifetimeOf(room: Room): Limit | null {
  const { join, round } = room.expires;
  return hasEnded(room) ? null : earliest(limit("join", join), limit("lifetime", round));
}

function canLoseByAbsence(room: Room): boolean {
  return !isRelaxed(room) && !hasEnded(room) && Boolean(room.players.guest) && hasBegun(room);
}

function clockOn(room: Room, seat: Seat): Limit | null {
  return room.next?.seats.includes(seat) ? clockOf(room) : null;
}

/** What will end the game first if `seat`, which is away, stays away. */
export function absenceOf(room: Room, seat: Seat): Limit | null {
  const since = room.players[seat]?.awaySince;
  if (!since || !canLoseByAbsence(room)) return null;
  const due = room.expires[seat] ?? room.expires.room ?? since + awayMs(room.opened);
  return earliest(limit("away", due), clockOn(room, seat), lifetimeOf(room));
}

/** The same for a seat that hears no more of the room, and was last there at `since`. */
export function absenceSince(room: Room, seat: Seat, since: number): Limit | null {
  if (!canLoseByAbsence(room)) return null;
  // The clocks on an answer and on a proof stand still while their seat is away.
  const clock = clockOn(room, seat);
  const running = clock?.kind === "answer" || clock?.kind === "proof" ? null : clock;
  return earliest(limit("away", since + awayMs(room.opened)), running, lifetimeOf(room));
}
