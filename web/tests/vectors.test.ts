/** The web app's half of tests/vectors/naval.json, which the Python tests read too. */

import { expect, test } from "vitest";
import vectors from "../../tests/vectors/naval.json";
import { boardOf } from "../src/games/board";
import { isHonest } from "../src/games/naval/logic/audit";
import { foldBattle } from "../src/games/naval/logic/battle";
import { answer, commitment, isLegalFleet } from "../src/games/naval/logic/fleet";
import { berths, parseShape, rotations } from "../src/games/naval/logic/shapes";
import { ammoAgainst, blast, priceOf, spread } from "../src/games/naval/logic/weapons";

test.each(vectors.shapes)("$shape turns and fits", (vector) => {
  const shape = parseShape(vector.shape);
  expect(rotations(shape)).toEqual(vector.rotations.map(parseShape));
  expect(berths(shape, boardOf(vector))).toHaveLength(vector.berths);
});

test.each(vectors.fleets)("fleet: $name", ({ rules, fleet, legal }) => {
  expect(isLegalFleet(vectors.rules[rules], fleet)).toBe(legal);
});

test.each(vectors.commitments)("commitment with salt $salt", (vector) => {
  expect(commitment(vector.salt, vector.fleet)).toBe(vector.commitment);
});

test.each(vectors.answers)("answers under $rules", ({ rules, fleet, before, salvo, answers }) => {
  expect(answer(vectors.rules[rules], fleet, before, salvo)).toEqual(answers);
});

test.each(vectors.audits)("audit: $name", ({ rules, commitment, results, salt, fleet, honest }) => {
  const play = [
    { type: "READIED", seat: "guest", commitment },
    { type: "REPORTED", seat: "guest", results },
  ];
  // The server's own verdict is wrong on purpose.
  const reveal = { type: "REVEALED", seat: "guest", salt, fleet, honest: !honest };
  expect(isHonest(vectors.rules[rules], foldBattle(play).guest)).toBeNull();
  expect(isHonest(vectors.rules[rules], foldBattle([...play, reveal]).guest)).toBe(honest);
});

test("the preview of a shot is what the referee strikes and charges", () => {
  const { fleet, shots } = vectors.barrage;
  const rules = vectors.rules[vectors.barrage.rules];
  const events = [];
  for (const { aim, weapon, ...fired } of shots) {
    const sea = foldBattle(events).guest;
    expect(new Set([...blast(rules, sea, weapon, aim), ...spread(rules, sea)])).toEqual(new Set(fired.cells));
    expect(ammoAgainst(rules, sea) - priceOf(rules, weapon)).toBe(fired.ammo);
    const answers = answer(rules, fleet, sea.strikes.keys(), fired.cells);
    const results = answers.map((result, index) => ({ ...result, cell: fired.cells[index] }));
    events.push({ type: "FIRED", seat: "host", ...fired }, { type: "REPORTED", seat: "guest", results });
  }
});
