import { boardOf } from "../src/games/board";
import { isLegalFleet } from "../src/games/naval/logic/fleet";
import { berths, parseShape } from "../src/games/naval/logic/shapes";

export function rulesWith(lengths: number[], changes = {}) {
  const fleet = lengths.map((length, index) => ({ ship: `SHIP_${index + 1}`, shape: ["*".repeat(length)] }));
  const classic = { size: 10, touching: true, first: "host", salvo: 1, again: "never", announce: "ship" };
  return { ...classic, ammo: null, fleet, ...changes };
}

export const CLASSIC = rulesWith([5, 4, 3, 3, 2]);

/** Park and Miller's generator. */
export function seeded(seed: number) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

export function finish(work) {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

export function allFleets(rules) {
  return rules.fleet.reduce(
    (fleets, { ship, shape }, index) => {
      const soFar = { ...rules, fleet: rules.fleet.slice(0, index + 1) };
      const places = berths(parseShape(shape), boardOf(rules));
      const grown = fleets.flatMap((fleet) => places.map((cells) => [...fleet, { ship, cells }]));
      return grown.filter((fleet) => isLegalFleet(soFar, fleet));
    },
    [[]],
  );
}
