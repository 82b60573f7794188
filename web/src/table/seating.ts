/** Getting a seat. Each is saved as soon as it is granted, even if the player has left the screen by then. */

import { signal } from "@preact/signals";
import { openRoom, takeSeat } from "../net/api";
import { asProblem } from "../net/problem";
import type { CreateRoom } from "../protocol";
import { keepTicket } from "./saved-seat";

// What a bound on relaxed rooms answers, and a gateway that has never heard of them.
const NOT_RELAXED = ["room-cap", "rate-limited", "bad-request"];

/** The room that was last asked for as a relaxed one. If it turns out live, the player must be told. */
export const meantToBeRelaxed = signal<string | null>(null);

/** Opens a room, which is relaxed unless it has a clock or the server refuses. Gives the seat's path. */
export async function hostRoom(options: CreateRoom): Promise<string> {
  if (options.turnSeconds) return keepTicket(await openRoom(options));
  const ticket = await openRoom({ ...options, pace: "relaxed" }).catch((error) => {
    if (!NOT_RELAXED.includes(asProblem(error).type)) throw error;
    return openRoom(options);
  });
  meantToBeRelaxed.value = ticket.roomCode;
  return keepTicket(ticket);
}

export async function joinRoom(roomCode: string, name: string | undefined): Promise<string> {
  return keepTicket(await takeSeat(roomCode, name));
}
