import type { PastGame } from "./store";

export interface Score {
  opponent: string;
  isComputer: boolean;
  won: number;
  lost: number;
  undecided: number;
}

/** The record against each opponent, most played first. A person who takes a level's name is not that level. */
export function scoresIn(games: readonly PastGame[]): Score[] {
  const scores = new Map<string, Score>();
  for (const { opponent, isComputer, outcome } of games) {
    if (outcome === "played") continue;
    const key = `${isComputer} ${opponent.toLowerCase()}`;
    const score = scores.get(key) ?? { opponent, isComputer, won: 0, lost: 0, undecided: 0 };
    score[outcome]++;
    scores.set(key, score);
  }
  const total = ({ won, lost, undecided }: Score) => won + lost + undecided;
  return [...scores.values()].sort((a, b) => total(b) - total(a));
}

/** Oldest first, for games that are given newest first. */
export function trendsIn(games: readonly PastGame[]): { accuracy: number[]; shotsToWin: number[] } {
  const inOrder = games.filter(({ shots }) => shots > 0).reverse();
  return {
    accuracy: inOrder.map(({ hits, shots }) => (100 * hits) / shots),
    shotsToWin: inOrder.filter(({ sankAll }) => sankAll).map(({ shots }) => shots),
  };
}
