import type { Random } from "../chance";
import { type Disconnection, MOVED } from "../table/transport";

export const NO_SUCH_ROOM = 4004;
/** What a browser reports for a socket that broke, and what we report for one that fell silent. */
export const BROKEN = 1006;
const RESTARTING = 1012;
const TRY_AGAIN_LATER = 1013;
export const UNAUTHORIZED = 4401;
const TOO_MANY_CONNECTIONS = 4029;

const MISUNDERSTOOD: Disconnection = {
  sentence: "This page and the server no longer understand each other. Reloading keeps your seat.",
  remedy: "reload",
};

const DISCONNECTIONS: Record<number, Disconnection> = {
  1002: MISUNDERSTOOD,
  1003: MISUNDERSTOOD,
  1007: MISUNDERSTOOD,
  1009: MISUNDERSTOOD,
  4001: { sentence: "Your opponent has gone, and the room with them.", remedy: "menu" },
  [NO_SUCH_ROOM]: { sentence: "This room has closed.", remedy: "menu" },
  4009: { sentence: "Someone else has this seat.", remedy: "menu" },
  4400: { sentence: "This link does not lead to a room. Ask for a new one.", remedy: "menu" },
  [UNAUTHORIZED]: { sentence: "This browser has no seat in that room.", remedy: "menu" },
  4409: MOVED,
};

const PRIVATE: Disconnection = {
  sentence: "This game is private. A room can be watched only if its host allowed that when opening it.",
  remedy: "menu",
};

const UNKNOWN_CODE: Disconnection = {
  sentence: "There is no room with this code. It is mistyped, or the room has closed.",
  remedy: "menu",
};

// For a page that was in the room until now.
export const ROOM_GONE: Disconnection = {
  sentence: "The server no longer has this room. It has closed, or was lost when the server was restored.",
  remedy: "menu",
};
export const SEAT_GONE: Disconnection = {
  sentence:
    "The server has gone back to an earlier copy of this room, from before you joined. Open your invitation again.",
  remedy: "menu",
};

/** Null for a code after which the client should connect again, as it does after any that it does not know. */
export function disconnectionFor(code: number, isWatching = false): Disconnection | null {
  if (isWatching && code === UNAUTHORIZED) return PRIVATE;
  if (isWatching && code === NO_SUCH_ROOM) return UNKNOWN_CODE;
  return DISCONNECTIONS[code] ?? null;
}

/** The cause alone. What it means for the game depends on the room. Only `reason` tells of a full gallery. */
export function retrySentence(code: number, reason = ""): string {
  if (code === TOO_MANY_CONNECTIONS) return "There are too many connections from your network.";
  if (code === RESTARTING) return "The server is restarting.";
  return code === TRY_AGAIN_LATER
    ? reason || "The server is busy or in trouble."
    : "The connection was lost.";
}

/** Doubles with each failure in a row. The jitter keeps a gateway's clients from returning as one. */
export function retryDelayMs(code: number, failures: number, random: Random): number {
  if (code === RESTARTING && failures === 0) return 100 * random();
  const ceiling = code === TOO_MANY_CONNECTIONS ? 10_000 : Math.min(250 * 2 ** failures, 4000);
  return ceiling * (0.5 + random() / 2);
}
