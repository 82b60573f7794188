import { loadSeat, saveSeat } from "./saved-seat";

/**
 * Keep a seat that another program hands over as `/room/CODE/SEAT#token=…&secret=…`. A browser sends a
 * fragment to no server. It is then taken out of the address, which people pass on.
 */
export function acceptHandover(): void {
  const [, roomCode, seat] = /\/room\/([A-Z2-9]{6})\/(host|guest)$/.exec(location.pathname) ?? [];
  const fields = new URLSearchParams(location.hash.slice(1));
  const token = fields.get("token");
  if (!roomCode || (seat !== "host" && seat !== "guest") || !token) return;
  history.replaceState(history.state, "", location.pathname + location.search);
  // Anyone can write such a link, so it never replaces a seat that is saved here.
  if (loadSeat(roomCode, seat)) return;
  saveSeat({ roomCode, seat, token, closed: false, secret: parse(fields.get("secret")) });
}

function parse(json: string | null): unknown {
  try {
    return JSON.parse(json ?? "null");
  } catch {
    return null;
  }
}
