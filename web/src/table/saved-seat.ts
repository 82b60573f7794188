import { Claim } from "../claim";
import type { Seat, Ticket } from "../protocol";
import * as storage from "../storage";
import type { Mark, Pending } from "./transport";

/** Format 1, described in docs/internals/web-app.md. Every later release must open it. */
export interface SavedSeat {
  version: 1;
  roomCode: string;
  seat: Seat;
  token: string;
  savedAt: number;
  /** True once there is nothing more to play or to see. */
  closed: boolean;
  secret: unknown;
  /** True while it waits in a quick match. */
  seeking?: boolean;
  /** The key of the request for that match, which withdraws it. */
  matchKey?: string;
  /** The code of the tournament whose game this is. */
  tournament?: string;
  /** The last event that this browser had when it left the page, by which it notices a restore. */
  latest?: Mark | null;
  /** What the player has asked for and the room has not answered, oldest first. */
  pending?: Pending[];
  /** For the menu, which may have no server to ask. */
  game?: string;
  opponent?: string;
  /** The round after which the player has offered a rematch. */
  rematch?: number;
  /** The number of the last line of chat that the player has seen. */
  chatRead?: number;
  /** When a live game that the player has walked away from is lost, and how far that clock is ahead of ours. */
  away?: { due: number; skewMs: number };
}

export type NewSeat = Omit<SavedSeat, "version" | "savedAt">;
type SeatName = Pick<SavedSeat, "roomCode" | "seat">;

// Far beyond the default retention of a closed room's replay, which its token opens.
const KEEP_MS = 7 * 24 * 3600 * 1000;

// One key for each seat, so that host and guest can be two tabs of one browser.
function keyOf(roomCode: string, seat: string): string {
  return `seat.${roomCode}.${seat}`;
}

function parse(stored: unknown): SavedSeat | null {
  const saved = stored as Partial<SavedSeat> | null;
  if (saved?.version !== 1 || typeof saved.token !== "string") return null;
  const isWhole = Array.isArray(saved.pending) && saved.pending.every((entry) => entry?.command?.type);
  return { ...(saved as SavedSeat), pending: isWhole ? saved.pending : undefined };
}

export function loadSeat(roomCode: string, seat: string): SavedSeat | null {
  return parse(storage.read(keyOf(roomCode, seat)));
}

function stamped(saved: NewSeat): SavedSeat {
  return { ...saved, version: 1, savedAt: Date.now() };
}

export function saveSeat(saved: NewSeat): void {
  storage.write(keyOf(saved.roomCode, saved.seat), stamped(saved));
}

export function claimSeat(saved: NewSeat, onLost: () => void): Claim<SavedSeat> {
  return new Claim(keyOf(saved.roomCode, saved.seat), stamped(saved), onLost);
}

/** Changes only these fields: another tab may have saved a newer fleet. */
export function updateSeat({ roomCode, seat }: SeatName, fields: Partial<NewSeat>): void {
  const saved = loadSeat(roomCode, seat);
  if (saved) saveSeat({ ...saved, ...fields });
}

/** Keep a newly granted seat, and give the path of its table. */
export function keepTicket({ roomCode, seat, token }: Ticket, fields: Partial<NewSeat> = {}): string {
  // Two tabs can be given the same seat, and the first may have placed its fleet by now.
  if (loadSeat(roomCode, seat)?.token !== token)
    saveSeat({ roomCode, seat, token, closed: false, secret: null, ...fields });
  return seatPath({ roomCode, seat });
}

export function seatPath({ roomCode, seat }: SeatName): string {
  return `/room/${roomCode}/${seat}`;
}

/** Newest first. */
export function savedSeats(): SavedSeat[] {
  return storage
    .keys()
    .filter((key) => key.startsWith("seat."))
    .flatMap((key) => parse(storage.read(key)) ?? [])
    .sort((a, b) => b.savedAt - a.savedAt);
}

/** A relaxed game can last for months, so a seat stays until the server has said that its game is over. */
export function forgetOldSeats(now: number): void {
  for (const saved of savedSeats()) {
    if (saved.closed && now - saved.savedAt > KEEP_MS) storage.remove(keyOf(saved.roomCode, saved.seat));
  }
}
