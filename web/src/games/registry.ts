import type { Game, Setup } from "./game";
import { type Family, familyOf, type Ruled } from "./known-rules";
import { line } from "./line";
import { lineSetup } from "./line/setup";
import { naval } from "./naval";
import { navalSetup } from "./naval/setup";

const GAMES: Record<Family, Game> = { naval, line };
const SETUPS: Record<Family, Setup> = { naval: navalSetup, line: lineSetup };

/** Undefined unless this release understands all of the rules. */
export function gameFor(ruled: Ruled): Game | undefined {
  const family = familyOf(ruled);
  return family && GAMES[family];
}

export function setupFor(ruled: Ruled): Setup | undefined {
  const family = familyOf(ruled);
  return family && SETUPS[family];
}
