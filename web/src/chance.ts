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
