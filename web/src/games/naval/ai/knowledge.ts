/** What a shooter knows of the enemy's sea. Cells are numbered by row and then by column. */

import type { NavalRules, Strike } from "../../../protocol";
import { type Cell, pointOf } from "../logic/cells";
import { berths, parseShape } from "../logic/shapes";

export interface Knowledge {
  size: number;
  /** A "hit" may belong to a ship afloat. A "wreck" cannot. */
  marks: ("unused" | "miss" | "hit" | "wreck")[];
  unused: number[];
  /** The lengths of the ships afloat. */
  afloat: number[];
}

type Berth = readonly number[];

function indexOf(cell: Cell, size: number): number {
  const { row, column } = pointOf(cell);
  return row * size + column;
}

const knownBerths = new Map<string, Berth[]>();

export function berthsOf(length: number, size: number): Berth[] {
  const key = `${length} on ${size}`;
  const found =
    knownBerths.get(key) ??
    berths(parseShape(["*".repeat(length)]), size).map((cells) => cells.map((cell) => indexOf(cell, size)));
  knownBerths.set(key, found);
  return found;
}

export function knowledgeOf({ size, fleet }: NavalRules, strikes: readonly Strike[]): Knowledge {
  const marks: Knowledge["marks"] = Array(size * size).fill("unused");
  const afloat = new Map(fleet.map(({ ship, shape }) => [ship, shape.join("").length]));
  const sinkings: Berth[][] = [];
  for (const { cell, outcome, ship } of strikes) {
    const index = indexOf(cell, size);
    marks[index] = outcome === "MISS" ? "miss" : "hit";
    if (outcome !== "SUNK" || !ship) continue;
    const hulls = berthsOf(afloat.get(ship) ?? 1, size).filter(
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
  return { size, marks, unused, afloat: [...afloat.values()] };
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
