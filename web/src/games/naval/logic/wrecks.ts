import type { NavalRules, Strike } from "../../../protocol";
import { type Cell, cellAt, isInside, pointOf } from "./cells";
import { claimedBy, type Fleet, type Ship } from "./fleet";
import { parseShape, rotations } from "./shapes";

/**
 * The sunk ships whose place is certain. A sinking names one cell only, and where ships lie side by
 * side the hits can leave its other cells in doubt; such a wreck is left out until they do not.
 */
export function locateWrecks(rules: NavalRules, strikes: readonly Strike[]): Fleet {
  const allHits = new Set(strikes.filter((strike) => strike.outcome !== "MISS").map(({ cell }) => cell));
  const standsAlone = ({ cells }: Ship) =>
    claimedBy(rules, cells).every((cell) => cells.includes(cell) || !allHits.has(cell));

  const earlierHits = new Set<Cell>();
  let doubtful: Ship[][] = [];
  for (const strike of strikes) {
    if (strike.outcome === "HIT") earlierHits.add(strike.cell);
    if (strike.outcome === "SUNK")
      doubtful.push(explanations(rules, strike, earlierHits).filter(standsAlone));
  }

  const wrecks: Fleet = [];
  const isCertain = (options: Ship[]) => new Set(options.map(({ cells }) => `${cells}`)).size === 1;
  for (let solved = doubtful.find(isCertain); solved?.[0]; solved = doubtful.find(isCertain)) {
    const named = solved.find(({ ship }) => !wrecks.some((wreck) => wreck.ship === ship));
    const wreck = named ?? solved[0];
    wrecks.push(wreck);
    doubtful = doubtful.map((options) =>
      options.filter(({ cells }) => !cells.some((cell) => wreck.cells.includes(cell))),
    );
  }
  return wrecks;
}

/** Every ship and berth that the sinking could have completed. */
function explanations(rules: NavalRules, sinking: Strike, hits: ReadonlySet<Cell>): Ship[] {
  const at = pointOf(sinking.cell);
  return rules.fleet
    .filter(({ ship }) => !sinking.ship || ship === sinking.ship)
    .flatMap(({ ship, shape }) =>
      rotations(parseShape(shape))
        .flatMap((rotation) =>
          rotation.map((last) =>
            rotation.map(({ row, column }) => ({
              row: at.row + row - last.row,
              column: at.column + column - last.column,
            })),
          ),
        )
        .filter((points) => points.every((point) => isInside(point, rules.size)))
        .map((points) => ({ ship, cells: points.map(cellAt) })),
    )
    .filter(({ cells }) => cells.every((cell) => cell === sinking.cell || hits.has(cell)));
}
