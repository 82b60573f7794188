import { expect, test } from "vitest";
import { familyOf } from "../src/games/known-rules";
import { CLASSIC } from "./rules";

const LINE = { size: 4, first: "host" };
const PRICES = { bomb: 6, incendiary: 3 };

test.each([
  ["naval", { rules: CLASSIC }],
  ["naval", { rules: { ...CLASSIC, salvo: "own_ships", ammo: 50, prices: PRICES }, requires: [] }],
  ["naval", { rules: { ...CLASSIC, wind: null }, requires: null }],
  ["line", { rules: LINE }],
])("known rules are %s", (family, room) => {
  expect(familyOf(room)).toBe(family);
});

test.each([
  ["a feature", { rules: CLASSIC, requires: ["novelty"] }],
  ["a naval rule", { rules: { ...CLASSIC, novelty: false } }],
  ["a rule of Line", { rules: { ...LINE, novelty: 1 } }],
  ["a rule's value", { rules: { ...CLASSIC, again: "novelty" } }],
  ["a kind of salvo", { rules: { ...CLASSIC, salvo: "novelty" } }],
  ["a weapon", { rules: { ...CLASSIC, ammo: 50, prices: { ...PRICES, novelty: 9 } } }],
  ["a ship's field", { rules: { ...CLASSIC, fleet: [{ ship: "BOAT", shape: ["**"], novelty: 2 }] } }],
  ["a game without a size", { rules: { first: "host" } }],
  ["a game without rules", {}],
])("%s that is unknown makes the whole game unknown", (_, room) => {
  expect(familyOf(room)).toBeUndefined();
});
