import type { NavalRules, PlacedShip } from "../../../protocol";
import { boardOf, type Cell } from "../../board";
import { type Sea, tally } from "./battle";
import { claimedBy, type Fleet } from "./fleet";
import { spread } from "./weapons";
import { emptyWater } from "./whereabouts";
import { driftedMisses, fleetAfter } from "./wind";
import { locateWrecks } from "./wrecks";

/** `threatened`: fire spreads there next. `clear`: no ship can lie there. `faded`: an old miss has drifted there. */
export type CellState = "miss" | "hit" | "burning" | "sunk" | "threatened" | "clear" | "faded";

/** All that one viewer can tell about a sea. */
export interface SeaView {
  /** Whether `ships` is the whole fleet, and not just the wrecks. */
  isComplete: boolean;
  ships: (PlacedShip & { isSunk: boolean; hasDrifted: boolean })[];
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
  const board = boardOf(rules);
  // A cheat can reveal any cells at all.
  const placed = (known ?? locateWrecks(rules, strikes))
    .map(({ ship, cells }) => ({ ship, cells: [...new Set(cells)].filter((cell) => board.has(cell)) }))
    .filter(({ cells }) => cells.length > 0);
  // A wreck is found where it lies now.
  const gusts = known ? sea.gusts : [];
  const before = fleetAfter(rules, placed, gusts.slice(0, -1));
  const ships = fleetAfter(rules, before, gusts.slice(-1)).map((ship, index) => ({
    ...ship,
    isSunk: ship.cells.every(isHit),
    hasDrifted: ship.cells !== before[index]?.cells,
  }));
  const wrecks = ships.filter(({ isSunk }) => isSunk);
  const wrecked = wrecks.flatMap(({ cells }) => cells);

  const lost = Math.max(wrecks.length, tally(sea).sunk);

  const states = new Map<Cell, CellState>();
  if (sea.gusts.length > 0 && lost < rules.fleet.length) {
    for (const cell of driftedMisses(board, sea.gusts)) states.set(cell, "faded");
    for (const cell of emptyWater(rules, strikes, sea.gusts)) states.set(cell, "clear");
    for (const cell of ships.flatMap(({ cells }) => cells)) states.delete(cell);
  }
  for (const cell of claimedBy(rules, wrecked)) if (!board.islands.has(cell)) states.set(cell, "clear");
  for (const cell of spread(rules, sea)) states.set(cell, "threatened");
  for (const { cell, outcome } of strikes) {
    if (outcome === "MISS") states.set(cell, "miss");
    else if (outcome === "SUNK" || wrecked.includes(cell)) states.set(cell, "sunk");
    else states.set(cell, sea.burning.has(cell) ? "burning" : "hit");
  }

  return {
    isComplete: Boolean(known),
    ships,
    states,
    sunkNames: new Set([...wrecks, ...strikes].flatMap(({ ship }) => ship ?? [])),
    afloat: known || rules.announce !== "hit" ? Math.max(0, rules.fleet.length - lost) : null,
  };
}
