import type { Rules } from "../protocol";
import type { Room } from "../table/room";
import type { Game, Setup } from "./game";
import { line } from "./line";
import { lineSetup } from "./line/setup";
import { naval } from "./naval";
import { navalSetup } from "./naval/setup";

const FAMILIES: readonly { game: Game; setup: Setup }[] = [
  { game: naval, setup: navalSetup },
  { game: line, setup: lineSetup },
];

/** Games are told apart by their rules, so a new preset on the server needs nothing here. */
function familyWith(rules: Rules) {
  return FAMILIES.find(({ game }) => game.plays(rules));
}

export function gameWith(rules: Rules): Game | undefined {
  return familyWith(rules)?.game;
}

export function setupWith(rules: Rules): Setup | undefined {
  return familyWith(rules)?.setup;
}

export function gameFor(room: Room): Game | undefined {
  return gameWith(room.opened.rules);
}
