import { describe, expect, test } from "vitest";
import { shuffled } from "../src/chance";
import { boardOf } from "../src/games/board";
import { lineCoach } from "../src/games/line/coach";
import { Solver } from "../src/games/line/coach/solver";
import { extended, NO_PATH, starts, targets } from "../src/games/line/logic/path";
import { navalCoach } from "../src/games/naval/coach";
import { oddsAfter } from "../src/games/naval/coach/odds";
import { answer } from "../src/games/naval/logic/fleet";
import { randomFleet } from "../src/games/naval/logic/random-fleet";
import { allFleets, CLASSIC, finish, rulesWith, seeded } from "./rules";

const GAMES = process.env.LONG ? 20 : 1;

function strikesAt(rules, fleet, cells) {
  return answer(rules, fleet, [], cells).map((result, index) => ({ cell: cells[index], ...result }));
}

const BENT = [{ ship: "TUG", shape: ["**", "*."] }, ...rulesWith([2, 2]).fleet];

test.each([
  ["named sinkings", rulesWith([4, 3, 2], { size: 5 })],
  ["unnamed sinkings", rulesWith([3, 3, 2], { size: 5, announce: "sunk" })],
  ["silent sinkings", rulesWith([4, 3, 2], { size: 5, announce: "hit" })],
  ["ships apart", rulesWith([3, 2, 1], { size: 5, announce: "sunk", touching: false })],
  ["a bent ship", rulesWith([], { size: 5, fleet: BENT, touching: false })],
])("with %s, the odds are those of counting every fleet", { timeout: 600_000 }, (name, rules) => {
  const [random, all, errors] = [seeded(7), allFleets(rules), []];
  for (let game = 0; game < GAMES; game++) {
    const truth = randomFleet(rules, random);
    const shots = shuffled(boardOf(rules).cells, random);
    let fitting = all;
    for (let count = 0; count < 20; count++) {
      const fired = shots.slice(0, count);
      const heard = JSON.stringify(answer(rules, truth, [], fired));
      const held = new Map();
      fitting = fitting.filter((fleet) => JSON.stringify(answer(rules, fleet, [], fired)) === heard);
      for (const fleet of fitting) {
        for (const cell of fleet.flatMap(({ cells }) => cells)) held.set(cell, (held.get(cell) ?? 0) + 1);
      }
      const odds = finish(oddsAfter(rules, strikesAt(rules, truth, fired), random));
      expect([...odds.cells.keys()].sort()).toEqual(shots.slice(count).sort());
      for (const [cell, chance] of odds.cells) {
        errors.push(Math.abs(chance - (held.get(cell) ?? 0) / fitting.length));
      }
    }
  }
  const mean = errors.reduce((sum, error) => sum + error) / errors.length;
  const worst = Math.max(...errors);
  if (process.env.LONG) console.log(name, { cells: errors.length, mean, worst });
  expect(mean).toBeLessThan(0.007);
  expect(worst).toBeLessThan(process.env.LONG ? 0.08 : 0.05);
});

test("answers that no fleet could give have no odds", () => {
  const rules = rulesWith([3], { size: 5 });
  const lie = ["A1", "E5"].map((cell) => ({ cell, outcome: "HIT" }));
  expect(finish(oddsAfter(rules, lie, seeded(1)))).toBeNull();
});

describe("a naval round", () => {
  const FLEET = [{ ship: "SHIP_1", cells: ["A1", "A2"] }];

  function review(rules, fleet, ...shots) {
    const fired = [];
    const events = shots.flatMap((shot) => {
      const cells = shot.cells ?? [shot];
      const results = strikesAt(rules, fleet, [...fired, ...cells]).slice(fired.length);
      fired.push(...cells);
      return [
        { type: "FIRED", seat: "host", weapon: shot.weapon, aflame: shot.aflame, cells },
        { type: "REPORTED", seat: "guest", results },
      ];
    });
    const lessons = [...navalCoach.lessons({ opened: { game: "classic", rules }, round: { events } })];
    return lessons.filter(Boolean);
  }

  test("a shot is judged on what was known before it, and walking away from a hit costs most", () => {
    const lessons = review(rulesWith([2], { size: 5 }), FLEET, "A1", "B1", "E5", "A2");
    expect(lessons[0].odds.get("A1")).toBeCloseTo(2 / 40, 1);
    expect(lessons.slice(2).map(({ words }) => words)).toEqual([
      "E5: 0%. The coach fires at A2: 100%.",
      "A2: 100%. As good as any.",
    ]);
    const { words, moments } = navalCoach.sumUp(lessons);
    expect(moments[0]).toMatchObject({ after: 2, label: "E5: 0%, not 100%" });
    // The odds add up to 0.05 + 0.5 + 0 + 1, and the best to about 0.1 + 0.5 + 1 + 1.
    expect(words[0]).toMatch(/^Skill: the shots had (58|59|60|61)% of the best odds/);
    expect(words[1]).toMatch(/^Luck: 0\.[45] hits more/);
  });

  test("a salvo is held against as many of the best cells", () => {
    const [, lesson] = review(rulesWith([2], { size: 5, salvo: 2 }), FLEET, "A1", { cells: ["D4", "E5"] });
    expect(lesson.choice.sort()).toEqual(["A2", "B1"]);
    expect(lesson.best - lesson.expected).toBeCloseTo(1);
  });

  test("a bomb is held against the best bomb, and spreading fire is nobody's aim", () => {
    const rules = rulesWith([2], { size: 5, ammo: 100 });
    const [, bomb] = review(rules, FLEET, "A1", { weapon: "bomb", cells: ["E5", "D4", "D5", "E4"] });
    expect(bomb.words).toMatch(/^a bomb: 0.0 hits. The coach fires at (A2|B1|B2): 1.0 hits.$/);
    const lit = { weapon: "incendiary", cells: ["A1"], aflame: ["A1"] };
    const [, next] = review(rules, FLEET, lit, { cells: ["E5", "A2", "B1"] });
    expect(next.words).toBe("E5: 0%. As good as any.");
    expect(next.luck).toBeCloseTo(0);
  });

  test("the odds of a classic sea add up to the ship cells that are left", () => {
    const fleet = randomFleet(CLASSIC, seeded(3));
    const lessons = review(CLASSIC, fleet, ...fleet[0].cells, "J10");
    const left = lessons.map(({ odds }) =>
      Math.round([...odds.values()].reduce((sum, chance) => sum + chance)),
    );
    expect(left).toEqual([17, 16, 15, 14, 13, 12]);
  });
});

describe("Hold That Line", () => {
  test("the solver agrees with trying every line, after each first line on 3 dots a side", () => {
    const board = boardOf({ size: 3 });
    const following = (path) =>
      starts(board, path).flatMap((from) =>
        targets(board, path, from).map((to) => extended(board, path, { from, to })),
      );
    const wins = (path) => following(path).length === 0 || following(path).some((next) => !wins(next));
    const solver = new Solver(board);
    const solved = following(NO_PATH).map((path) => finish(solver.wins(path)));
    expect(solved).toEqual(following(NO_PATH).map(wins));
    expect(new Set(solved).size).toBe(2);
  });

  function review(size, lines) {
    const events = lines.split(" ").map((line, index) => {
      const [from, to] = line.split("-");
      return { type: "DREW", seat: index % 2 ? "guest" : "host", from, to };
    });
    const lessons = [...lineCoach.lessons({ opened: { rules: { size } }, round: { events } })];
    return lessons.filter(Boolean).reverse();
  }

  test("the move that threw the win away is marked, with one that kept it", () => {
    // The host fills the last two dots, where one would have left the last line to the guest.
    const lessons = review(3, "A1-A3 A3-C3 A1-B1 B1-B2 C3-C1");
    expect(lessons.at(-1).words).toBe("C3 to C1 throws the win away. B2 to C1 wins.");
  });

  test("on the largest board, the end is solved and the start is said to be too hard", () => {
    const lessons = review(6, "A1-A6 A6-F6 F6-F1 F1-B1 B1-B5 B5-E5 E5-E2 E2-C2 C2-C4 C4-D4 D4-D3");
    expect([lessons[0].verdict, lessons.at(-1).verdict]).toEqual(["unsolved", "lost"]);
  });
});
