import { expect, test } from "vitest";
import { knowledgeOf } from "../src/games/naval/ai/knowledge";
import { STRATEGIES } from "../src/games/naval/ai/strategies";
import { CLASSIC } from "../src/games/naval/local";
import { answer } from "../src/games/naval/logic/fleet";
import { randomFleet } from "../src/games/naval/logic/random-fleet";
import { seeded } from "./rules";

const GAMES = process.env.LONG ? 20_000 : 300;
const never = () => false;

function shotsToWin(strategy, random, isOutOfTime = never) {
  const fleet = randomFleet(CLASSIC, random);
  const [strikes, struck] = [[], new Set()];
  for (let afloat = fleet.length; afloat > 0; ) {
    const cell = strategy(CLASSIC, strikes, random, isOutOfTime);
    if (struck.has(cell)) throw new Error(`${cell} was fired at twice.`);
    const [result] = answer(CLASSIC, fleet, struck, [cell]);
    strikes.push({ cell, ...result });
    struck.add(cell);
    if (result.outcome === "SUNK") afloat--;
  }
  return strikes.length;
}

test.each([
  ["easy", 95.4],
  ["medium", 59.8],
  ["hard", 44.6],
])("%s needs %d shots on average", { timeout: GAMES * 200 }, (level, known) => {
  const random = seeded(2024);
  const games = Array.from({ length: GAMES }, () => shotsToWin(STRATEGIES[level], random));
  const mean = games.reduce((sum, shots) => sum + shots) / GAMES;
  const error = Math.sqrt(games.reduce((sum, shots) => sum + (shots - mean) ** 2, 0)) / GAMES;
  if (process.env.LONG) console.log(`${level}: ${mean.toFixed(2)} ± ${error.toFixed(2)}`);
  // The known mean is rounded to a tenth.
  expect(Math.abs(mean - known)).toBeLessThan(3 * error + 0.05);
});

test("with no time to think, hard still wins by legal shots and follows up its hits", () => {
  const outOfTime = () => true;
  expect(shotsToWin(STRATEGIES.hard, seeded(1), outOfTime)).toBeLessThanOrEqual(100);
  const cell = STRATEGIES.hard(CLASSIC, [{ cell: "A1", outcome: "HIT" }], seeded(1), outOfTime);
  expect(["A2", "B1"]).toContain(cell);
});

test("a sinking clears only the hits that must be that ship's", () => {
  const hits = (...cells) => cells.map((cell) => ({ cell, outcome: "HIT" }));
  const boat = { cell: "A2", outcome: "SUNK", ship: "PATROL_BOAT" };
  const marks = (strikes) => knowledgeOf(CLASSIC, strikes).marks.slice(0, 5).join(" ");
  expect(marks([...hits("A1", "A4"), boat])).toBe("wreck wreck unused hit unused");
  const inDoubt = [...hits("A1", "A3"), boat];
  expect(marks(inDoubt)).toBe("hit wreck hit unused unused");
  const cruiser = { cell: "A5", outcome: "SUNK", ship: "CRUISER" };
  expect(marks([...inDoubt, ...hits("A4"), cruiser])).toBe("wreck wreck wreck wreck wreck");
});
