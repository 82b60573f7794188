import { Claim } from "../claim";
import type { GameEvent } from "../protocol";
import * as storage from "../storage";

/** Format 1, described in docs/internals/web-app.md. Every later release must open it. */
export interface SavedGame {
  version: 1;
  events: readonly GameEvent[];
  /** The player's, as in a saved seat. */
  secret: unknown;
  rivalSecret: unknown;
}

export const NEW_GAME: SavedGame = { version: 1, events: [], secret: null, rivalSecret: null };

// A game is named by its path, so `/single/hard` is kept as `local.single.hard`.
const keyOf = (path: string) => `local${path.replaceAll("/", ".")}`;

export function loadGame(path: string): SavedGame | null {
  const saved = storage.read(keyOf(path)) as Partial<SavedGame> | null;
  const events = saved?.version === 1 && Array.isArray(saved.events) ? saved.events : [];
  const isWhole = events[0]?.type === "OPENED" && events[0].rules && events.every((event) => event?.type);
  return isWhole ? (saved as SavedGame) : null;
}

export function claimGame(path: string, saved: SavedGame, onLost: () => void): Claim<SavedGame> {
  return new Claim(keyOf(path), saved, onLost);
}

export function isFinished({ events }: SavedGame): boolean {
  return events.some(({ type }) => type === "FINISHED");
}

/** Whether there is something to return to. */
export function isUnderWay(path: string): boolean {
  const saved = loadGame(path);
  return Boolean(
    saved && !isFinished(saved) && saved.events.some(({ type }) => ["FIRED", "DREW"].includes(type)),
  );
}
