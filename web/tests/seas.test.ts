/** Wind, islands and joined edges. The Python tests read tests/vectors/seas.json too. */

import { expect, test } from "vitest";
import vectors from "../../tests/vectors/seas.json";
import { boardOf, pointOf } from "../src/games/board";
import { oddsAfter } from "../src/games/naval/coach/odds";
import { holdingAt, landing, objection } from "../src/games/naval/logic/arranging";
import { isHonest } from "../src/games/naval/logic/audit";
import { foldBattle, tally } from "../src/games/naval/logic/battle";
import { answer, isLegalFleet } from "../src/games/naval/logic/fleet";
import { randomFleet } from "../src/games/naval/logic/random-fleet";
import { seaViewOf } from "../src/games/naval/logic/sea-view";
import { berths, parseShape } from "../src/games/naval/logic/shapes";
import { blast, isOpen, spread } from "../src/games/naval/logic/weapons";
import { emptyWater, possibleBerths } from "../src/games/naval/logic/whereabouts";
import { drifted, fleetAfter, hitsAmong, STEPS } from "../src/games/naval/logic/wind";
import { faultIn } from "../src/games/naval/setup/faults";
import { parseReplay } from "../src/replay/file";
import { allFleets, CLASSIC, finish, rulesWith, seeded } from "./rules";

const GAMES = process.env.LONG ? 10 : 1;
const WIND = { every: 3, gusts: 4 };

const sorted = (fleet) => fleet.map(({ ship, cells }) => ({ ship, cells: cells.toSorted() }));
const gust = (toward) => ({ type: "GUST", toward });
const told = (...answers) => ({
  type: "REPORTED",
  seat: "guest",
  results: answers.map((text) => ({ cell: text.split(" ")[0], outcome: text.split(" ")[1] })),
});

test.each(vectors.drifts)("drift: $name", ({ rules, fleet, hits, toward, after }) => {
  expect(sorted(drifted({ ...CLASSIC, ...rules }, fleet, hits, toward))).toEqual(sorted(after));
});

test.each(vectors.fleets)("fleet: $name", ({ rules, fleet, legal }) => {
  expect(isLegalFleet({ ...CLASSIC, ...rules }, fleet)).toBe(legal);
});

test.each(vectors.berths)("berths: $name", ({ rules, shape, berths: count }) => {
  expect(berths(parseShape(shape), boardOf(rules))).toHaveLength(count);
});

test.each([
  ["drifts", true, [told("A3 MISS"), gust("east"), told("A1 MISS"), told("A3 HIT")]],
  ["does not drift", false, [gust("east"), told("A1 HIT")]],
  ["stays at anchor", true, [told("A1 HIT"), gust("east"), told("A3 MISS")]],
  ["drifts from its anchor", false, [told("A2 HIT"), gust("east"), told("A3 HIT")]],
  ["dodges a shot before a gust", false, [told("A1 MISS"), gust("east")]],
])("the audit of a fleet that %s gives %s", (_, honest, events) => {
  const reveal = { type: "REVEALED", seat: "guest", fleet: [{ ship: "SHIP_1", cells: ["A1", "A2"] }] };
  expect(isHonest(rulesWith([2], { wind: WIND }), foldBattle([...events, reveal]).guest)).toBe(honest);
});

test("a gust carries old misses along, clears the windward shore, and forgets no shot", () => {
  const sea = foldBattle([told("C3 MISS"), told("C5 MISS"), gust("east")]).guest;
  const { states } = seaViewOf(rulesWith([2, 2], { size: 5, wind: WIND }), sea);
  expect(["C3", "C4", "C5", "A1"].map((cell) => states.get(cell))).toEqual([
    undefined,
    "faded",
    undefined,
    "clear",
  ]);
  expect(tally(sea).shots).toBe(2);
});

test("bombs and fire cross a joined edge but spare islands, and a fire that is out stays out", () => {
  const rules = rulesWith([2], { size: 5, ammo: 50, wrap: true, islands: ["A2", "B1"], wind: WIND });
  const lit = [{ type: "FIRED", seat: "host", cells: ["A1"], aflame: ["A1"] }, told("A1 HIT")];
  const reach = (...events) => spread(rules, foldBattle([...lit, ...events]).guest).sort();
  expect(blast(rules, foldBattle(lit).guest, "bomb", "A1").sort()).toEqual([
    "A5",
    "B2",
    "B5",
    "E1",
    "E2",
    "E5",
  ]);
  expect(reach(told("A5 MISS"), gust("east"))).toEqual(["A5", "E1"]);
  expect(reach(told("A5 MISS", "E1 MISS"), gust("east"))).toEqual([]);
});

test("a ship is carried whole over a joined edge, but not onto an island", () => {
  const rules = rulesWith([3], { size: 5, wrap: true, islands: ["C1"] });
  const ship = { ship: "SHIP_1", cells: ["A1", "A2", "A5"] };
  const held = holdingAt(rules, 0, ship, pointOf("A1"));
  const [free, aground] = ["B5", "C5"].map((cell) => landing(held, pointOf(cell), boardOf(rules)));
  expect([free, objection(rules, [ship], 0, free)]).toEqual([["B4", "B5", "B1"], null]);
  expect(objection(rules, [ship], 0, aground)).toBe("An island is in the way.");
});

test("the form lets a long ship lie along the longer side, and bounds the islands", () => {
  expect(faultIn(rulesWith([7], { size: 7, columns: 5 }))).toBeNull();
  expect(faultIn(rulesWith([2], { size: 5, islands: boardOf({ size: 5 }).cells.slice(0, 7) }))).toContain(
    "quarter",
  );
});

test.each([
  [{ columns: 1e9 }, [], '"rules"'],
  [{ islands: ["Z9"] }, [], '"rules"'],
  [{ wind: WIND }, [gust("up")], '"toward"'],
  [{ wind: { every: 1, gusts: 1 } }, [gust("east"), gust("east")], "Line 3 is a gust more"],
])("a replay with %j and %j is refused", (changes, events, words) => {
  const opened = { type: "OPENED", format: 1, roomCode: "ABC234", game: "storm", verified: false };
  const lines = [{ ...opened, rules: { ...CLASSIC, ...changes } }, ...events].map((event, index) =>
    JSON.stringify({ ...event, n: index + 1, at: 0 }),
  );
  expect(() => parseReplay(lines.join("\n"))).toThrow(words);
});

test.each([
  ["a plain sea", rulesWith([4, 3, 2], { size: 5, wind: WIND })],
  ["ships apart", rulesWith([3, 2, 1], { size: 5, wind: WIND, touching: false, announce: "sunk" })],
  ["an island and joined edges", rulesWith([3, 2], { size: 5, wind: WIND, wrap: true, islands: ["C3"] })],
])("in wind on %s, the odds are near those of drifting every fleet", { timeout: 600_000 }, (name, rules) => {
  const [random, all, errors, calmErrors] = [seeded(7), allFleets(rules), [], []];
  const pick = (options) => options[Math.floor(random() * options.length)];
  for (let game = 0; game < GAMES; game++) {
    const [placed, events] = [randomFleet(rules, random), []];
    let fitting = all;
    for (let turn = 1; turn <= WIND.every * WIND.gusts; turn++) {
      let sea = foldBattle(events).guest;
      const cell = pick(boardOf(rules).cells.filter((cell) => isOpen(rules, sea, cell)));
      const answerOf = (fleet) => answer(rules, fleet, sea.strikes.keys(), [cell])[0];
      const heard = answerOf(fleetAfter(rules, placed, sea.gusts));
      fitting = fitting.filter((fleet) => JSON.stringify(answerOf(fleet)) === JSON.stringify(heard));
      events.push({ type: "REPORTED", seat: "guest", results: [{ cell, ...heard }] });
      if (turn % WIND.every === 0) events.push(gust(pick(Object.keys(STEPS))));
      sea = foldBattle(events).guest;
      const strikes = [...sea.strikes.values()];
      if (sea.turns === 0)
        fitting = fitting.map((fleet) => drifted(rules, fleet, hitsAmong(strikes), events.at(-1).toward));
      if (sea.gusts.length === 0) continue;

      const held = new Map();
      for (const cell of fitting.flat().flatMap(({ cells }) => cells))
        held.set(cell, (held.get(cell) ?? 0) + 1);
      expect(emptyWater(rules, strikes, sea.gusts).filter((cell) => held.has(cell))).toEqual([]);
      // What a coach would say that forgot its misses at each gust.
      const calm = finish(oddsAfter(rules, strikes, random));
      for (const [cell, chance] of finish(oddsAfter(rules, strikes, random, sea.gusts)).cells) {
        const exact = (held.get(cell) ?? 0) / fitting.length;
        errors.push(Math.abs(chance - exact));
        calmErrors.push(Math.abs(calm.cells.get(cell) - exact));
      }
    }
  }
  const [mean, calm] = [errors, calmErrors].map(
    (all) => all.reduce((sum, error) => sum + error) / all.length,
  );
  if (process.env.LONG) console.log(name, { cells: errors.length, mean, calm, worst: Math.max(...errors) });
  expect(mean).toBeLessThan(Math.min(0.015, 0.25 * calm));
});

test("odds are called rough when no fleet can be followed back through the gusts", () => {
  const rules = rulesWith([2, 2], { size: 5, wind: WIND });
  const { gusts } = foldBattle([gust("east")]).guest;
  const isRough = () => finish(oddsAfter(rules, [], seeded(1), gusts)).isRough;
  expect(isRough()).toBe(false);
  // Ships that are all held up have nothing to hold them.
  for (const arrival of possibleBerths(rules, [], gusts).flatMap(({ arrivals }) => arrivals))
    arrival.how = "held";
  expect(isRough()).toBe(true);
});

test("weights too small to square give no odds, rather than odds that are not numbers", () => {
  const rules = rulesWith([2, 2], { size: 5, wind: WIND });
  const { gusts } = foldBattle([gust("east")]).guest;
  for (const berth of possibleBerths(rules, [], gusts)) berth.weight *= 1e-100;
  expect(finish(oddsAfter(rules, [], seeded(1), gusts))).toBeNull();
});
