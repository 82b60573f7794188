import type { Seat, Ticket } from "../protocol";
import * as storage from "../storage";
import type { Mark } from "./transport";

/** Format 1, described in docs/internals/web-app.md. Every later release must open it. */
export interface SavedSeat {
  version: 1;
  roomCode: string;
  seat: Seat;
  token: string;
  savedAt: number;
  closed: boolean;
  secret: unknown;
  /** True while it waits in a quick match. */
  seeking?: boolean;
  /** The last event that this browser had when it left the page, by which it notices a restore. */
  latest?: Mark | null;
}

// Far beyond a room's default lifetime and its replay's retention.
const KEEP_MS = 7 * 24 * 3600 * 1000;

// One key for each seat, so that host and guest can be two tabs of one browser.
function keyOf(roomCode: string, seat: string): string {
  return `seat.${roomCode}.${seat}`;
}

function parse(stored: unknown): SavedSeat | null {
  const saved = stored as Partial<SavedSeat> | null;
  return saved?.version === 1 && typeof saved.token === "string" ? (saved as SavedSeat) : null;
}

export function loadSeat(roomCode: string, seat: string): SavedSeat | null {
  return parse(storage.read(keyOf(roomCode, seat)));
}

export function saveSeat(saved: Omit<SavedSeat, "version" | "savedAt">): void {
  storage.write(keyOf(saved.roomCode, saved.seat), { ...saved, version: 1, savedAt: Date.now() });
}

/** Keep a newly granted seat, and give the path of its table. */
export function keepTicket({ roomCode, seat, token }: Ticket, seeking?: boolean): string {
  saveSeat({ roomCode, seat, token, closed: false, secret: null, seeking });
  return seatPath({ roomCode, seat });
}

export function seatPath({ roomCode, seat }: Pick<SavedSeat, "roomCode" | "seat">): string {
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

export function forgetOldSeats(now: number): void {
  for (const saved of savedSeats()) {
    if (now - saved.savedAt > KEEP_MS) storage.remove(keyOf(saved.roomCode, saved.seat));
  }
}
