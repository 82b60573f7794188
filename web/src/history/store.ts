/** The finished games that this device remembers. They are in IndexedDB, so they never crowd out a saved seat. */

import { createStore, delMany, get, getMany, keys, setMany } from "idb-keyval";
import type { Seat } from "../protocol";

/** What the list and the charts show of one round. */
export interface PastGame {
  version: 1;
  id: string;
  at: number;
  game: string;
  opponent: string;
  isComputer: boolean;
  /** "played" is for two people at one screen. */
  outcome: "won" | "lost" | "undecided" | "played";
  shots: number;
  hits: number;
  /** Whether the player sank the whole fleet. */
  sankAll: boolean;
  /** The length of its replay. */
  size: number;
}

/** All there is to know of one round. Its `PastGame` follows from it. */
export interface KeptRound {
  seat: Seat | null;
  secret: unknown;
  /** The text of a replay file. */
  replay: string;
}

export const MOST_GAMES = 1000;
export const MOST_MEGABYTES = 25;

const store = createStore("fleetfire.history", "history");

/** Newest first. */
export async function pastGames(): Promise<PastGame[]> {
  const names = (await keys<string>(store)).filter((key) => key.startsWith("game."));
  const games = await getMany<PastGame | undefined>(names, store);
  return games.flatMap((game) => (game?.version === 1 ? game : [])).sort((a, b) => b.at - a.at);
}

export function keptRound(id: string): Promise<KeptRound | undefined> {
  return get(`round.${id}`, store);
}

export function forget(games: readonly PastGame[]): Promise<void> {
  return delMany(
    games.flatMap(({ id }) => [`game.${id}`, `round.${id}`]),
    store,
  );
}

/** Keeps all or none. Returns how many of the oldest games had to make way. */
export async function keep(rounds: readonly [PastGame, KeptRound][]): Promise<number> {
  const entries = rounds.flatMap(([game, round]): [string, unknown][] => [
    [`game.${game.id}`, game],
    [`round.${game.id}`, round],
  ]);
  await setMany(entries, store);
  const excess = pastBounds(await pastGames());
  await forget(excess);
  return excess.length;
}

function pastBounds(games: readonly PastGame[]): PastGame[] {
  let total = 0;
  return games.filter(({ size }, index) => {
    total += size;
    return index >= MOST_GAMES || total > MOST_MEGABYTES * 2 ** 20;
  });
}
