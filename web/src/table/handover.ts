/** A seat in a link: `/room/CODE/SEAT#token=…&secret=…`. A browser sends a fragment to no server. */

import { withHandedSecret } from "../games/naval/logic/secret";
import { findRoomCode } from "../protocol/room-code";
import { loadSeat, type SavedSeat, saveSeat, seatPath } from "./saved-seat";

/** Relative to the app's address. */
export function handoverPath(saved: SavedSeat, secret: unknown): string {
  const fields = new URLSearchParams({ token: saved.token, secret: JSON.stringify(secret ?? null) });
  if (saved.tournament) fields.set("t", saved.tournament);
  // These two need no escape, and a shorter link makes a QR code that is easier to scan.
  return `${seatPath(saved).slice(1)}#${`${fields}`.replace(/%2C|%3A/g, decodeURIComponent)}`;
}

/** Keep the seat in the page's address, if any, and take it out of the address, which people pass on. */
export function acceptHandover(): boolean {
  const [, roomCode, seat] = /\/room\/([A-Z2-9]{6})\/(host|guest)$/.exec(location.pathname) ?? [];
  const fields = new URLSearchParams(location.hash.slice(1));
  const token = fields.get("token");
  if (!roomCode || (seat !== "host" && seat !== "guest") || !token) return false;
  history.replaceState(history.state, "", location.pathname + location.search);
  const [saved, secret] = [loadSeat(roomCode, seat), parse(fields.get("secret"))];
  // Anyone can write such a link, so only one with the seat's own token may add to what is saved here.
  if (saved && saved.token !== token) return false;
  saveSeat(
    saved
      ? { ...saved, secret: withHandedSecret(saved.secret, secret) }
      : {
          roomCode,
          seat,
          token,
          closed: false,
          secret,
          tournament: findRoomCode(fields.get("t") ?? "") ?? undefined,
        },
  );
  return true;
}

function parse(json: string | null): unknown {
  try {
    return JSON.parse(json ?? "null");
  } catch {
    return null;
  }
}
