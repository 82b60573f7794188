/** What a shooter knows of the enemy's sea. A cell is its index in `board.cells`. */

import type { NavalRules, Strike } from "../../../protocol";
import { type Board, boardOf, pointOf } from "../../board";
import { berths, parseShape } from "../logic/shapes";

export interface Knowledge {
  board: Board;
  /** A "hit" may belong to a ship afloat. A "wreck" cannot. */
  marks: ("unused" | "miss" | "hit" | "wreck")[];
  unused: number[];
  /** The lengths of the ships afloat. */
  afloat: number[];
}

type Berth = readonly number[];

const knownBerths = new Map<string, Berth[]>();

export function berthsOf(length: number, board: Board): Berth[] {
  const key = `${length} on ${board.dimensions}`;
  const found =
    knownBerths.get(key) ??
    berths(parseShape(["*".repeat(length)]), board).map((cells) =>
      cells.map((cell) => board.indexOf(pointOf(cell))),
    );
  knownBerths.set(key, found);
  return found;
}

export function knowledgeOf(rules: NavalRules, strikes: readonly Strike[]): Knowledge {
  const board = boardOf(rules);
  const marks: Knowledge["marks"] = board.cells.map(() => "unused");
  const afloat = new Map(rules.fleet.map(({ ship, shape }) => [ship, shape.join("").length]));
  const sinkings: Berth[][] = [];
  for (const { cell, outcome, ship } of strikes) {
    const index = board.indexOf(pointOf(cell));
    marks[index] = outcome === "MISS" ? "miss" : "hit";
    if (outcome !== "SUNK" || !ship) continue;
    const hulls = berthsOf(afloat.get(ship) ?? 1, board).filter(
      (berth) => berth.includes(index) && berth.every((part) => marks[part] === "hit"),
    );
    sinkings.push(hulls);
    afloat.delete(ship);
    marks[index] = "wreck";
  }

  // Ships may lie side by side, so a hit is a wreck only if it is one however the sinkings are explained.
  const [first = [], ...others] = explanations(sinkings);
  for (const index of first) if (others.every((cells) => cells.includes(index))) marks[index] = "wreck";
  const unused = [...marks.keys()].filter((index) => marks[index] === "unused");
  return { board, marks, unused, afloat: [...afloat.values()] };
}

/** The cells covered by each way to give every sinking a hull of its own. */
function explanations(sinkings: Berth[][]): Berth[] {
  return sinkings.reduce<Berth[]>(
    (ways, hulls) =>
      ways.flatMap((taken) =>
        hulls
          .filter((hull) => !hull.some((index) => taken.includes(index)))
          .map((hull) => taken.concat(hull)),
      ),
    [[]],
  );
}
