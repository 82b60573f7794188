import { expect, test } from "vitest";
import { Board, DIRECTIONS, pointOf, SIDES } from "../src/games/board";
import { pointAfterKey } from "../src/games/grid-input";

// Not square, so that a row taken for a column shows.
const board = new Board(2, 3);

test("a board has its cells in reading order, and no others", () => {
  expect(board.cells).toEqual(["A1", "A2", "A3", "B1", "B2", "B3"]);
  expect(["B3", "C1", "A4", "A0", "A01", "a1", ""].filter((cell) => board.has(cell))).toEqual(["B3"]);
  expect(["B1", "A4"].map((cell) => board.indexOf(pointOf(cell)))).toEqual([3, -1]);
});

test("neighbours stop at the edge", () => {
  expect(board.neighbours("A3", SIDES)).toEqual(["A2", "B3"]);
  expect(board.neighbours("A3", DIRECTIONS)).toEqual(["A2", "B2", "B3"]);
});

test("a shape covers cells only where all of it fits", () => {
  const pair = ["A1", "A2"].map(pointOf);
  expect(["B2", "B3"].map((corner) => board.cellsUnder(pair, pointOf(corner)))).toEqual([["B2", "B3"], null]);
});

test("keys move the focus as far as the edge", () => {
  const reached = ["End", "PageDown", "ArrowUp"].map((key) => pointAfterKey(board, pointOf("A1"), key));
  expect(reached).toEqual(["A3", "B1", "A1"].map(pointOf));
});
