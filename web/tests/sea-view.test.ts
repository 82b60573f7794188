import { expect, test } from "vitest";
import { boardOf } from "../src/games/board";
import { foldBattle } from "../src/games/naval/logic/battle";
import { notationFor } from "../src/games/naval/logic/notation";
import { seaViewOf } from "../src/games/naval/logic/sea-view";
import { shipTitles } from "../src/games/naval/logic/titles";
import { rulesWith } from "./rules";

function seaAfter(told: string, ...more) {
  const results = told.split(", ").map((text) => ({ cell: text.split(" ")[0], outcome: text.split(" ")[1] }));
  return foldBattle([{ type: "REPORTED", seat: "guest", results }, ...more]).guest;
}

test.each(["b7", "B 7", "7b", " 7 B ", "b-7", "B07", "ｂ７", "b7."])("%j is B7", (typed) => {
  expect(notationFor("classic", boardOf({ size: 10 })).parse(typed)).toEqual(["B7"]);
});

test.each(["", "b", "7", "k1", "a11", "a0", "b7c", "bb7", "b7!", "8x4"])("%j is no cell", (typed) => {
  expect(notationFor("classic", boardOf({ size: 10 })).parse(typed)).toBeNull();
});

test("a salvo can be typed at once", () => {
  expect(notationFor("classic", boardOf({ size: 26 })).parse("a1, 26z x10 A1")).toEqual(["A1", "Z26", "X10"]);
});

test("xl is hexadecimal, row first, while its sea allows", () => {
  const hex = notationFor("xl", boardOf({ size: 16 }));
  expect(hex.parse("8x4 AxB, 0×0 ff b7")).toEqual(["I5", "K12", "A1", "P16", "L8"]);
  expect(["8x", "gx1", "c10"].map(hex.parse)).toEqual([null, null, null]);
  expect(hex.name("K12")).toBe("AxB");
  expect(notationFor("xl", boardOf({ size: 12 })).parse("Cx0")).toBeNull();
  expect(notationFor("xl", boardOf({ size: 17 })).name("Q17")).toBe("Q17");
});

test("numbered ships go by their class", () => {
  expect([...shipTitles(rulesWith([6, 3, 3, 1])).values()]).toEqual([
    "Ship 1",
    "Cruiser 1",
    "Cruiser 2",
    "Gunboat",
  ]);
});

test("where ships may not touch, the water around a wreck is clear", () => {
  const rules = rulesWith([2, 1], { touching: false, announce: "sunk" });
  const view = seaViewOf(rules, seaAfter("B1 MISS, A1 SUNK"));
  expect(Object.fromEntries(view.states)).toEqual({ A1: "sunk", B1: "miss", A2: "clear", B2: "clear" });
  expect([view.afloat, [...view.sunkNames]]).toEqual([1, ["SHIP_2"]]);
});

test("a sinking that could be either ship is counted, but not drawn", () => {
  const view = seaViewOf(rulesWith([3, 2], { announce: "sunk" }), seaAfter("A1 HIT, A2 HIT, A3 SUNK"));
  expect([view.afloat, view.ships]).toEqual([1, []]);
});

test("nobody counts ships when sinkings are not announced", () => {
  expect(seaViewOf(rulesWith([1, 1], { announce: "hit" }), seaAfter("A1 HIT")).afloat).toBeNull();
});

test("a cheat's reveal is drawn only where it is on the sea, and a denied hit sinks nothing", () => {
  const fleet = [
    { ship: "SHIP_1", cells: ["A1", "A1", "Z26"] },
    { ship: "SHIP_2", cells: [] },
  ];
  const view = seaViewOf(rulesWith([2, 1]), seaAfter("A1 MISS", { type: "REVEALED", seat: "guest", fleet }));
  expect(view.ships).toEqual([{ ship: "SHIP_1", cells: ["A1"], isSunk: false, hasDrifted: false }]);
});
