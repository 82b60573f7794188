/** What a shot will cost and strike. The referee decides; this is for showing it beforehand. */

import type { NavalRules, Next } from "../../../protocol";
import { boardOf, type Cell, SIDES } from "../../board";
import { type Gust, isUsed, type Sea } from "./battle";

export type Weapon = NonNullable<Next["weapons"]>[number];

export const WEAPONS: readonly Weapon[] = ["gun", "bomb", "incendiary"];

export function priceOf(rules: NavalRules, weapon: Weapon): number {
  return weapon === "gun" ? 1 : (rules.prices?.[weapon] ?? 1);
}

/** What the seat that fires at `sea` has left. Null under rules without ammunition. */
export function ammoAgainst(rules: NavalRules, sea: Sea): number | null {
  return sea.shot?.ammo ?? rules.ammo;
}

/** Whether a shot can strike the cell. */
export function isOpen(rules: NavalRules, sea: Sea, cell: Cell): boolean {
  return !isUsed(sea, cell) && !boardOf(rules).islands.has(cell);
}

/** The cells that a weapon aimed at `cell` strikes. */
export function blast(rules: NavalRules, sea: Sea, weapon: Weapon, cell: Cell): Cell[] {
  const cells = weapon === "bomb" ? boardOf(rules).withSurroundings([cell]) : [cell];
  return cells.filter((struck) => isOpen(rules, sea, struck));
}

/** The cells that fire will reach with the next shot, wherever that is aimed. */
export function spread(rules: NavalRules, sea: Sea): Cell[] {
  const board = boardOf(rules);
  const reached = [...sea.burning].flatMap((cell) => {
    const beside = board.neighbours(cell, SIDES).filter((other) => !board.islands.has(other));
    // A fire that had nowhere left to spread stays out, though a gust opens its neighbours again.
    const isOut = sea.gusts.some(({ strikes }) => hasBurntOut(cell, beside, strikes));
    return isOut ? [] : beside;
  });
  return [...new Set(reached)].filter((cell) => !isUsed(sea, cell));
}

function hasBurntOut(cell: Cell, beside: readonly Cell[], strikes: Gust["strikes"]): boolean {
  return (strikes.get(cell)?.outcome ?? "MISS") !== "MISS" && beside.every((other) => strikes.has(other));
}
