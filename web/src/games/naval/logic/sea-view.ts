import type { NavalRules, PlacedShip } from "../../../protocol";
import { boardOf, type Cell } from "../../board";
import { type Sea, tally } from "./battle";
import { claimedBy, type Fleet } from "./fleet";
import { spread } from "./weapons";
import { locateWrecks } from "./wrecks";

/** `threatened`: fire spreads there next. `clear`: beside a wreck, where no ship may lie. */
export type CellState = "miss" | "hit" | "burning" | "sunk" | "threatened" | "clear";

/** All that one viewer can tell about a sea. */
export interface SeaView {
  /** Whether `ships` is the whole fleet, and not just the wrecks. */
  isComplete: boolean;
  ships: (PlacedShip & { isSunk: boolean })[];
  states: Map<Cell, CellState>;
  sunkNames: Set<string>;
  /** Null where the rules keep sinkings from this viewer. */
  afloat: number | null;
}

/** `own` is the fleet on that sea, if it is the viewer's. */
export function seaViewOf(rules: NavalRules, sea: Sea, own?: Fleet): SeaView {
  const strikes = [...sea.strikes.values()];
  const known = own ?? sea.revealed?.fleet;
  const isHit = (cell: Cell) => (sea.strikes.get(cell)?.outcome ?? "MISS") !== "MISS";
  // A cheat can reveal any cells at all.
  const ships = (known ?? locateWrecks(rules, strikes))
    .map(({ ship, cells }) => ({
      ship,
      cells: [...new Set(cells)].filter((cell) => boardOf(rules).has(cell)),
    }))
    .filter(({ cells }) => cells.length > 0)
    .map((ship) => ({ ...ship, isSunk: ship.cells.every(isHit) }));
  const wrecks = ships.filter(({ isSunk }) => isSunk);
  const wrecked = wrecks.flatMap(({ cells }) => cells);

  const states = new Map<Cell, CellState>();
  for (const cell of claimedBy(rules, wrecked)) states.set(cell, "clear");
  for (const cell of spread(rules, sea)) states.set(cell, "threatened");
  for (const { cell, outcome } of strikes) {
    if (outcome === "MISS") states.set(cell, "miss");
    else if (outcome === "SUNK" || wrecked.includes(cell)) states.set(cell, "sunk");
    else states.set(cell, sea.burning.has(cell) ? "burning" : "hit");
  }

  const lost = Math.max(wrecks.length, tally(sea).sunk);
  return {
    isComplete: Boolean(known),
    ships,
    states,
    sunkNames: new Set([...wrecks, ...strikes].flatMap(({ ship }) => ship ?? [])),
    afloat: known || rules.announce !== "hit" ? Math.max(0, rules.fleet.length - lost) : null,
  };
}
