import { describe, expect, test } from "vitest";
import { shuffled } from "../src/chance";
import { boardOf, pointOf } from "../src/games/board";
import { holding, landing, objection, turnedInPlace } from "../src/games/naval/logic/arranging";
import { answer, commitment } from "../src/games/naval/logic/fleet";
import { randomFleet } from "../src/games/naval/logic/random-fleet";
import { berths, parseShape, rotations } from "../src/games/naval/logic/shapes";
import { locateWrecks } from "../src/games/naval/logic/wrecks";
import { CLASSIC, rulesWith, seeded } from "./rules";

const WINGER = ["*.*", "*.*", ".*.", "*.*", "*.*"];
const ANGLE = ["*..", "*..", "*..", "***"];
const SHAPED = [WINGER, ANGLE].map((shape, index) => ({ ship: `SHIP_${index + 1}`, shape }));
const VARIANTS = {
  classic: CLASSIC,
  "no touching": rulesWith([4, 3, 3, 2, 2, 2, 1, 1, 1, 1], { touching: false, announce: "sunk" }),
  shaped: rulesWith([], { size: 16, fleet: SHAPED, touching: false, announce: "sunk" }),
  "unnamed and touching": rulesWith([5, 4, 3, 3, 2], { size: 6, announce: "sunk" }),
  "a full sea": rulesWith([5, 5, 5, 4, 3, 2, 1], { size: 5 }),
};

test("a commitment is the protocol's example, whatever the order of the cells", () => {
  const fleet = [
    { ship: "CRUISER", cells: ["A10", "A8", "A9"] },
    { ship: "PATROL_BOAT", cells: ["C1", "B1"] },
  ];
  expect(commitment("0123456789abcdef0123456789abcdef", fleet)).toBe(
    "9f6679a678f9e0f91ed1c65253f115ddc66e0d6c4ffd59ccd25a3107f770b620",
  );
});

test("shapes turn but are not mirrored", () => {
  expect([["*"], ["***"], WINGER, ANGLE].map((rows) => rotations(parseShape(rows)).length)).toEqual([
    1, 2, 2, 4,
  ]);
  expect(berths(parseShape(["*****"]), boardOf(CLASSIC))).toHaveLength(120);
});

test.each([
  ["ship", { outcome: "SUNK", ship: "BOAT" }],
  ["sunk", { outcome: "SUNK" }],
  ["hit", { outcome: "HIT" }],
])("a salvo is answered in order, announcing %s", (announce, sinking) => {
  const fleet = [{ ship: "BOAT", cells: ["A1", "A2", "A3"] }];
  expect(answer({ ...CLASSIC, announce }, fleet, ["A2"], ["A3", "B1", "A1"])).toEqual([
    { outcome: "HIT" },
    { outcome: "MISS" },
    sinking,
  ]);
});

describe.each(Object.entries(VARIANTS))("%s", (_, rules) => {
  test("random fleets are legal", () => {
    const random = seeded(1);
    for (let game = 0; game < 10; game++) {
      const fleet = randomFleet(rules, random);
      fleet.forEach(({ cells }, index) => {
        expect(berths(parseShape(rules.fleet[index].shape), boardOf(rules))).toContainEqual(cells);
      });
      const points = fleet.flatMap(({ ship, cells }) => cells.map((cell) => ({ ship, ...pointOf(cell) })));
      const gaps = points.flatMap((a) =>
        points
          .filter((b) => a.ship !== b.ship)
          .map((b) => Math.max(Math.abs(a.row - b.row), Math.abs(a.column - b.column))),
      );
      expect(Math.min(...gaps)).toBeGreaterThan(rules.touching ? 0 : 1);
    }
  });

  test("a wreck is drawn only where a ship really sank", () => {
    const random = seeded(2);
    for (let game = 0; game < 10; game++) {
      const fleet = randomFleet(rules, random);
      const shots = shuffled(
        fleet.flatMap(({ cells }) => cells),
        random,
      );
      const strikes = answer(rules, fleet, [], shots).map((result, i) => ({ ...result, cell: shots[i] }));
      for (let count = 1; count <= strikes.length; count++) {
        const sunk = fleet.filter(({ cells }) => cells.every((cell) => shots.indexOf(cell) < count));
        const wrecks = locateWrecks(rules, strikes.slice(0, count));
        for (const wreck of wrecks) expect(sunk.map(({ cells }) => cells)).toContainEqual(wreck.cells);
        if (!rules.touching) expect(wrecks).toHaveLength(sunk.length);
      }
    }
  });
});

test("a fleet that cannot fit gives up", () => {
  expect(randomFleet(rulesWith([5, 5, 5, 5], { size: 5, touching: false }), seeded(1))).toBeNull();
});

test("a ship put down over the edge is nudged back", () => {
  expect(landing(holding(0, parseShape(["***"])), pointOf("C10"), boardOf(CLASSIC))).toEqual([
    "C8",
    "C9",
    "C10",
  ]);
});

test("corners count as touching", () => {
  const fleet = [
    { ship: "PATROL_BOAT", cells: ["A1", "A2"] },
    { ship: "CRUISER", cells: [] },
  ];
  const diagonal = ["B3", "B4", "B5"];
  expect(objection(CLASSIC, fleet, 1, diagonal)).toBeNull();
  expect(objection({ ...CLASSIC, touching: false }, fleet, 1, diagonal)).toMatch(/^Patrol boat is too close/);
});

test("a turning ship shifts to clear its neighbour", () => {
  const fleet = [
    { ship: "CRUISER", cells: ["C1", "C2", "C3"] },
    { ship: "PATROL_BOAT", cells: ["D1", "D2"] },
  ];
  expect(turnedInPlace(CLASSIC, fleet, 0, pointOf("C2"))).toEqual(["A2", "B2", "C2"]);
});
