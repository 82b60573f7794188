import type { Rules } from "../protocol";
import type { Room } from "../table/room";
import type { Game } from "./game";
import { naval } from "./naval";

const GAMES: readonly Game[] = [naval];

/** Games are told apart by their rules, so a new preset on the server needs nothing here. */
export function gameWith(rules: Rules): Game | undefined {
  return GAMES.find((game) => game.plays(rules));
}

export function gameFor(room: Room): Game | undefined {
  return gameWith(room.opened.rules);
}
