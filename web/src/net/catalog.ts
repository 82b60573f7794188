import { signal } from "@preact/signals";
import type { GameInfo, GameList } from "../protocol/generated";
import { remember } from "./remembered";

/** The server's games. Empty until it has answered this browser once. */
export const catalog = signal<GameInfo[]>([]);

export const loadCatalog = remember("games", catalog, (answer) => {
  const games = (answer as Partial<GameList> | null)?.games;
  return Array.isArray(games) && games.every((info) => info?.rules && info.levels) ? games : null;
});
