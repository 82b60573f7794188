/** The AI service's first three levels, for straight ships that may touch and are named as they sink. */

import type { Random } from "../../../chance";
import type { NavalRules, Strike } from "../../../protocol";
import { type Cell, cellAt } from "../logic/cells";
import { berthsOf, type Knowledge, knowledgeOf } from "./knowledge";

/** Sees the answers to its own shots, and nothing else. */
export type Strategy = (
  rules: NavalRules,
  strikes: readonly Strike[],
  random: Random,
  isOutOfTime: () => boolean,
) => Cell;

// How much likelier a berth becomes with each open hit that it explains.
const HIT_WEIGHT = 5;

const HEADINGS = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
] as const;

/** The unused cells that continue `length` open hits in a row or a column. */
function following({ size, unused, marks }: Knowledge, length: 1 | 2): number[] {
  const isOpenHit = (row: number, column: number) =>
    column >= 0 && column < size && marks[row * size + column] === "hit";
  return unused.filter((index) => {
    const [row, column] = [Math.floor(index / size), index % size];
    return HEADINGS.some(
      ([down, right]) =>
        isOpenHit(row + down, column + right) && isOpenHit(row + down * length, column + right * length),
    );
  });
}

function firstFilled(...choices: number[][]): number[] {
  return choices.find((indexes) => indexes.length > 0) ?? [];
}

function likeliest(known: Knowledge, isOutOfTime: () => boolean): number[] {
  const weights = known.marks.map((mark): number =>
    mark === "hit" ? HIT_WEIGHT : mark === "unused" ? 1 : 0,
  );
  const scores = weights.map(() => 0);
  for (const length of known.afloat) {
    // Out of time, the ships counted so far decide.
    if (isOutOfTime()) break;
    for (const berth of berthsOf(length, known.size)) {
      const weight = berth.reduce((product, index) => product * (weights[index] ?? 0), 1);
      if (weight > 0) for (const index of berth) scores[index] = (scores[index] ?? 0) + weight;
    }
  }
  const scoreOf = (index: number) => scores[index] ?? 0;
  const followUps = following(known, 1);
  const choices = firstFilled(
    known.unused.some(scoreOf) ? followUps.filter(scoreOf) : followUps,
    known.unused,
  );
  const best = Math.max(...choices.map(scoreOf));
  return choices.filter((index) => scoreOf(index) === best);
}

/** Fires at one of the cells that `shortlist` holds to be equally good. */
function strategy(shortlist: (known: Knowledge, isOutOfTime: () => boolean) => number[]): Strategy {
  return (rules, strikes, random, isOutOfTime) => {
    const choices = shortlist(knowledgeOf(rules, strikes), isOutOfTime);
    const index = choices[Math.floor(random() * choices.length)] ?? 0;
    return cellAt({ row: Math.floor(index / rules.size), column: index % rules.size });
  };
}

export const STRATEGIES = {
  easy: strategy((known) => known.unused),
  medium: strategy((known) => firstFilled(following(known, 2), following(known, 1), known.unused)),
  hard: strategy(likeliest),
};

export type LocalLevel = keyof typeof STRATEGIES;

export function isLocalLevel(text: string): text is LocalLevel {
  return Object.hasOwn(STRATEGIES, text);
}
