import { expect, test } from "vitest";
import { CLASSIC } from "../src/games/naval/local";
import { faultIn, readShipName } from "../src/games/naval/setup/faults";

const fleetOf = (...shapes: string[][]) => shapes.map((shape, index) => ({ ship: `SHIP_${index}`, shape }));
const RING = ["***", "*.*", "***"];

test.each([
  [{}, null],
  [{ size: 5 }, null],
  [{ size: 5, touching: false }, "does not fit on the 5×5 sea without touching"],
  [{ size: 5, fleet: fleetOf(RING, RING) }, "does not fit on the 5×5 sea."],
  [{ size: 5, fleet: [{ ship: "BIG_CARRIER", shape: ["******"] }] }, "Big carrier is too long"],
  [{ fleet: [...CLASSIC.fleet, ...CLASSIC.fleet] }, "Two ships are called Carrier"],
  [{ size: 26, fleet: fleetOf(...Array(12).fill(["*".repeat(26)])) }, "312 cells"],
])("rules changed by %j have the fault %s", (changes, words) => {
  expect(faultIn({ ...CLASSIC, ...changes })).toEqual(words && expect.stringContaining(words));
});

test("a ship's name loses accents and punctuation, and never a letter", () => {
  expect(readShipName(" Sjö-häst ２! ")).toEqual({ value: "SJO_HAST_2" });
  for (const typed of ["Аврора", "HMS Аврора", "Søløve", "7 seas", "", "ß".repeat(13)]) {
    expect(readShipName(typed)).toHaveProperty("complaint");
  }
});
