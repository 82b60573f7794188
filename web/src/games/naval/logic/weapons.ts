/** What a shot will cost and strike. The referee decides; this is for showing it beforehand. */

import type { NavalRules, Next } from "../../../protocol";
import { boardOf, type Cell, SIDES } from "../../board";
import { isUsed, type Sea } from "./battle";

export type Weapon = NonNullable<Next["weapons"]>[number];

export const WEAPONS: readonly Weapon[] = ["gun", "bomb", "incendiary"];

export function priceOf(rules: NavalRules, weapon: Weapon): number {
  return weapon === "gun" ? 1 : (rules.prices?.[weapon] ?? 1);
}

/** What the seat that fires at `sea` has left. Null under rules without ammunition. */
export function ammoAgainst(rules: NavalRules, sea: Sea): number | null {
  return sea.shot?.ammo ?? rules.ammo;
}

/** The cells that a weapon aimed at `cell` strikes. */
export function blast(rules: NavalRules, sea: Sea, weapon: Weapon, cell: Cell): Cell[] {
  const cells = weapon === "bomb" ? boardOf(rules).withSurroundings([cell]) : [cell];
  return cells.filter((struck) => !isUsed(sea, struck));
}

/** The cells that fire will reach with the next shot, wherever that is aimed. */
export function spread(rules: NavalRules, sea: Sea): Cell[] {
  const beside = [...sea.burning].flatMap((cell) => boardOf(rules).neighbours(cell, SIDES));
  return [...new Set(beside)].filter((cell) => !isUsed(sea, cell));
}
