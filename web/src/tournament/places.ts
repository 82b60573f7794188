/** What this browser holds in each tournament. docs/internals/web-app.md describes the format. */

import { signal } from "@preact/signals";
import * as storage from "../storage";
import { savedSeats } from "../table/saved-seat";

export interface Place {
  version: 1;
  title?: string;
  /** When the server will remove the tournament. */
  until?: number;
  /** The tokens that it holds. */
  organiser?: string;
  entrant?: string;
  /** The entrant's, once the server has said it. */
  id?: number;
}

const PREFIX = "tournament.";
const writes = signal(0);

export function placeIn(code: string): Place {
  void writes.value;
  const stored = storage.read(PREFIX + code) as Place | null;
  return stored?.version === 1 ? stored : { version: 1 };
}

export function keepPlace(code: string, fields: Partial<Place>): void {
  const [before, after] = [placeIn(code), { ...placeIn(code), ...fields }];
  if (JSON.stringify(before) === JSON.stringify(after)) return;
  storage.write(PREFIX + code, after);
  writes.value++;
}

export function forgetPlace(code: string): void {
  storage.remove(PREFIX + code);
}

/** Those that have yet to expire, newest first. */
export function ownTournaments(): [code: string, place: Place][] {
  return storage
    .keys()
    .filter((key) => key.startsWith(PREFIX))
    .map((key): [string, Place] => [key.slice(PREFIX.length), placeIn(key.slice(PREFIX.length))])
    .filter(([, { until = Infinity }]) => until > Date.now())
    .sort(([, a], [, b]) => (b.until ?? 0) - (a.until ?? 0));
}

/** Relative to the app's address. A browser sends a fragment to no server. */
export function handoverPath(code: string): string {
  const { organiser, entrant } = placeIn(code);
  return `t/${code}#${new URLSearchParams({ ...(organiser && { organiser }), ...(entrant && { entrant }) })}`;
}

/** Keep the tokens in the page's address, or that of a seat which another device has handed over. */
export function acceptPlace(code: string): void {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (location.hash) history.replaceState(history.state, "", location.pathname + location.search);
  const seat = savedSeats().find(({ tournament }) => tournament === code);
  // Anyone can write such a link, so it never replaces a token that is here.
  const { organiser = fields.get("organiser"), entrant = fields.get("entrant") ?? seat?.token } =
    placeIn(code);
  if (organiser || entrant) keepPlace(code, { organiser: organiser ?? undefined, entrant });
}
