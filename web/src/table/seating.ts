/** Getting a seat. Each is saved as soon as it is granted, even if the player has left the screen by then. */

import { signal } from "@preact/signals";
import { openRoom, takeSeat } from "../net/api";
import { asProblem } from "../net/problem";
import { forgetKey, isPending, keyFor } from "../net/request-keys";
import type { CreateRoom } from "../protocol";
import { DAY_MS, MINUTE_MS } from "../room/durations";
import { keepTicket } from "./saved-seat";

// What a bound on relaxed rooms answers, and a gateway that has never heard of them.
const NOT_RELAXED = ["room-cap", "rate-limited", "bad-request"];
// A room that nobody enters may close after two minutes, and its key would then lead to a closed room.
const OPENING_KEY_MS = 2 * MINUTE_MS;
// The key is the only way to a guest's seat, which a relaxed room holds for a week by default.
const JOINING_KEY_MS = 30 * DAY_MS;

/** The room that was last asked for as a relaxed one. If it turns out live, the player must be told. */
export const meantToBeRelaxed = signal<string | null>(null);

async function openRelaxed(options: CreateRoom, key: string) {
  const ticket = await openRoom({ ...options, pace: "relaxed" }, key).catch((error) => {
    if (!NOT_RELAXED.includes(asProblem(error).type)) throw error;
    return openRoom(options, key);
  });
  meantToBeRelaxed.value = ticket.roomCode;
  return ticket;
}

/** Opens a room, which is relaxed unless it has a clock or the server refuses. Gives the seat's path. */
export async function hostRoom(options: CreateRoom): Promise<string> {
  const key = keyFor("rooms", OPENING_KEY_MS, JSON.stringify(options));
  const path = keepTicket(await (options.turnSeconds ? openRoom : openRelaxed)(options, key));
  forgetKey("rooms", key);
  return path;
}

/** Whether this browser may have the guest's seat without knowing it. */
export function isJoining(roomCode: string): boolean {
  return isPending(`seats.${roomCode}`);
}

export async function joinRoom(roomCode: string, name: string | undefined): Promise<string> {
  const route = `seats.${roomCode}`;
  const key = keyFor(route, JOINING_KEY_MS);
  try {
    const path = keepTicket(await takeSeat(roomCode, name, key));
    forgetKey(route, key);
    return path;
  } catch (error) {
    if (asProblem(error).type === "seat-taken") forgetKey(route, key);
    throw error;
  }
}
