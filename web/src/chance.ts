import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";

/** A number from 0 up to, but not including, 1. */
export type Random = () => number;

export function randomHex(digits: number): string {
  return bytesToHex(randomBytes(digits / 2));
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, rank: random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** Undefined if no option has any weight. */
export function drawWeighted<T>(options: readonly T[], weightOf: (option: T) => number, random: Random) {
  let mark = random() * options.reduce((sum, option) => sum + weightOf(option), 0);
  return options.find((option) => {
    mark -= weightOf(option);
    return mark < 0;
  });
}
