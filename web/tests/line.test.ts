import { describe, expect, test } from "vitest";
import { boardOf } from "../src/games/board";
import { extended, NO_PATH, objection, pathOf, starts, targets } from "../src/games/line/logic/path";

/** A first line counts once, not once from each of its ends. */
function followers(board, path) {
  return starts(board, path)
    .flatMap((from) => targets(board, path, from).map((to) => ({ from, to })))
    .filter(({ from, to }) => path.ends.length > 0 || from < to)
    .map((stroke) => extended(board, path, stroke));
}

function sequences(board, path, length) {
  const next = followers(board, path);
  return length === 1
    ? next.length
    : next.reduce((sum, after) => sum + sequences(board, after, length - 1), 0);
}

function solver(board) {
  const known = new Map();
  return function solve(path) {
    const key = [path.dots, path.squares, path.ends].map((part) => [...part].sort()).join("|");
    if (!known.has(key)) {
      const next = followers(board, path).map(solve);
      const games = next.reduce((sum, after) => sum + after.games, 0) || 1;
      const winningMoves = next.filter((after) => !after.isWon).length;
      known.set(key, { games, winningMoves, isWon: next.length === 0 || winningMoves > 0 });
    }
    return known.get(key);
  };
}

describe("known counts", () => {
  test.each([
    [3, [28, 264, 1760, 8096]],
    [4, [76, 1128, 13368, 125440]],
  ])("move sequences on %i dots a side", (size, counts) => {
    expect([1, 2, 3, 4].map((length) => sequences(boardOf({ size }), NO_PATH, length))).toEqual(counts);
  });

  test("complete games and winning first lines on 3x3", () => {
    expect(solver(boardOf({ size: 3 }))(NO_PATH)).toMatchObject({ games: 95_552, winningMoves: 8 });
  });

  test.runIf(process.env.LONG)("complete games and winning first lines on 4x4", { timeout: 600_000 }, () => {
    expect(solver(boardOf({ size: 4 }))(NO_PATH)).toMatchObject({ games: 7_825_654_560, winningMoves: 24 });
  });
});

test.each([
  ["A2", "A3", "Start from an end of the path: A1 or B1."],
  ["B1", "A2", "A line may not touch or cross the path."],
  ["B1", "B3", "A line may not touch or cross the path."],
  ["B1", "D2", "A line runs along a row, a column or a diagonal."],
  ["B1", "D3", null],
])("from %s to %s: %s", (from, to, sentence) => {
  const path = pathOf(boardOf({ size: 4 }), [
    { from: "A1", to: "B2" },
    { from: "B2", to: "B1" },
  ]);
  expect(objection(boardOf({ size: 4 }), path, { from, to })).toBe(sentence);
});
