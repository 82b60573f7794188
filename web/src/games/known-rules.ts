/**
 * Which rules this release can play. A newer server may send a rule, or a value of one, that is not listed
 * here. To ignore it would be to play another game than the opponent does, so the whole game is unknown.
 */

import { type Check, isObject, list, oneOf, only } from "../protocol/checks";
import type { LineRules, NavalRules } from "../protocol/generated";

/** The names that a room may list in `requires`. */
export const FEATURES: readonly string[] = ["seas", "wind"];

const number: Check = (value) => typeof value === "number";
const any: Check = () => true;
const first = oneOf("host", "guest", "random");

const naval = only<NavalRules>({
  size: number,
  fleet: list(only({ ship: any, shape: any })),
  touching: oneOf(true, false),
  first,
  salvo: (value) => number(value) || oneOf("enemy_ships", "own_ships", "desperation")(value),
  again: oneOf("never", "hit", "sunk"),
  announce: oneOf("ship", "sunk", "hit"),
  ammo: number,
  prices: only({ bomb: number, incendiary: number }),
  columns: number,
  islands: list(any),
  wrap: oneOf(true, false),
  wind: only({ every: number, gusts: number }),
});
const line = only<LineRules>({ size: number, first });

export type Family = "naval" | "line";

/** An `OPENED` event, a room that was looked up, or a listed game. */
export interface Ruled {
  rules?: unknown;
  requires?: unknown;
}

/** Games are told apart by their rules and not their names, so a new preset needs nothing here. */
export function familyOf({ rules, requires }: Ruled): Family | undefined {
  if (!list(oneOf(...FEATURES))(requires ?? []) || !isObject(rules) || !("size" in rules)) return undefined;
  if ("fleet" in rules) return naval(rules) ? "naval" : undefined;
  return "first" in rules && line(rules) ? "line" : undefined;
}
