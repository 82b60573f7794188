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
