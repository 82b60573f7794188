import type { NavalRules, PlacedShip, Strike } from "../../../protocol";
import { boardOf, type Cell, pointOf } from "../../board";
import { claimedBy, type Fleet } from "./fleet";
import { parseShape, rotations } from "./shapes";

/**
 * The sunk ships whose place is certain. A sinking names one cell only, and where ships lie side by
 * side the hits can leave its other cells in doubt; such a wreck is left out until they do not.
 */
export function locateWrecks(rules: NavalRules, strikes: readonly Strike[]): Fleet {
  const allHits = new Set(strikes.filter((strike) => strike.outcome !== "MISS").map(({ cell }) => cell));
  const standsAlone = ({ cells }: PlacedShip) =>
    claimedBy(rules, cells).every((cell) => cells.includes(cell) || !allHits.has(cell));

  const earlierHits = new Set<Cell>();
  let doubtful: PlacedShip[][] = [];
  for (const strike of strikes) {
    if (strike.outcome === "HIT") earlierHits.add(strike.cell);
    if (strike.outcome === "SUNK")
      doubtful.push(explanations(rules, strike, earlierHits).filter(standsAlone));
  }

  const wrecks: Fleet = [];
  const isCertain = (options: PlacedShip[]) =>
    new Set(options.map(({ cells }) => `${cells.toSorted()}`)).size === 1;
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
function explanations(rules: NavalRules, sinking: Strike, hits: ReadonlySet<Cell>): PlacedShip[] {
  const [board, at] = [boardOf(rules), pointOf(sinking.cell)];
  return rules.fleet
    .filter(({ ship }) => !sinking.ship || ship === sinking.ship)
    .flatMap(({ ship, shape }) =>
      rotations(parseShape(shape))
        .flatMap((turn) =>
          turn.map((last) =>
            board.cellsUnder(turn, { row: at.row - last.row, column: at.column - last.column }),
          ),
        )
        .flatMap((cells) => (cells ? { ship, cells } : [])),
    )
    .filter(({ cells }) => cells.every((cell) => cell === sinking.cell || hits.has(cell)));
}
