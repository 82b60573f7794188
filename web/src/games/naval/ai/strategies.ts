/** The AI service's first three levels, for straight ships that may touch and are named as they sink. */

import type { Random } from "../../../chance";
import type { NavalRules, Strike } from "../../../protocol";
import { type Cell, type Point, pointOf, SIDES, stepFrom } from "../../board";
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

/** The unused cells that continue `length` open hits in a row or a column. */
function following({ board, unused, marks }: Knowledge, length: 1 | 2): number[] {
  const isOpenHit = (point: Point) => marks[board.indexOf(point)] === "hit";
  return unused.filter((index) => {
    const at = pointOf(board.cells[index] ?? "");
    return SIDES.some((step) => {
      const next = stepFrom(at, step);
      return isOpenHit(next) && (length === 1 || isOpenHit(stepFrom(next, step)));
    });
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
    for (const berth of berthsOf(length, known.board)) {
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
    const known = knowledgeOf(rules, strikes);
    const choices = shortlist(known, isOutOfTime);
    const index = choices[Math.floor(random() * choices.length)] ?? 0;
    return known.board.cells[index] ?? "A1";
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
