import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Answer, NavalRules, PlacedShip } from "../../../protocol";
import { boardOf, type Cell, cellAt, pointOf, readingOrder } from "../../board";
import { isTurnOf, type Pose, parseShape, poseOf } from "./shapes";

/** In the rules' order. A ship's `cells` are empty while it waits to be placed. */
export type Fleet = PlacedShip[];

export function emptyFleet(rules: NavalRules): Fleet {
  return rules.fleet.map(({ ship }) => ({ ship, cells: [] }));
}

export function isPlaced(ship: PlacedShip): boolean {
  return ship.cells.length > 0;
}

export function poseIn(rules: NavalRules, { ship, cells }: PlacedShip): Pose {
  return poseOf(cells, rules.fleet.find((wanted) => wanted.ship === ship)?.shape ?? [], boardOf(rules));
}

/** The cells that a ship lying on `cells` denies to the others. */
export function claimedBy(rules: NavalRules, cells: readonly Cell[]): readonly Cell[] {
  return rules.touching ? cells : boardOf(rules).withSurroundings(cells);
}

/** Whether these are the rules' ships, in order, each in its shape, on water and clear of the others. */
export function isLegalFleet(rules: NavalRules, fleet: Fleet): boolean {
  const taken = new Set<Cell>();
  return (
    fleet.length === rules.fleet.length &&
    fleet.every(({ ship, cells }, index) => {
      const wanted = rules.fleet[index];
      if (ship !== wanted?.ship || !cells.every((cell) => boardOf(rules).has(cell))) return false;
      const isClear = !cells.some((cell) => taken.has(cell)) && !boardOf(rules).hasIslandAmong(cells);
      for (const cell of claimedBy(rules, cells)) taken.add(cell);
      return isClear && isTurnOf(poseIn(rules, { ship, cells }).shape, parseShape(wanted.shape));
    })
  );
}

/** The true answers to a salvo, resolved in order. */
export function answer(
  rules: NavalRules,
  fleet: Fleet,
  struckBefore: Iterable<Cell>,
  salvo: readonly Cell[],
): Answer[] {
  const struck = new Set(struckBefore);
  return salvo.map((cell) => {
    struck.add(cell);
    const target = fleet.find((ship) => ship.cells.includes(cell));
    if (!target) return { outcome: "MISS" };
    if (rules.announce === "hit" || !target.cells.every((part) => struck.has(part)))
      return { outcome: "HIT" };
    return rules.announce === "ship" ? { outcome: "SUNK", ship: target.ship } : { outcome: "SUNK" };
  });
}

/** Binds a player to a fleet without giving it away. */
export function commitment(salt: string, fleet: Fleet): string {
  const ships = fleet.map(
    ({ ship, cells }) => `${ship}:${cells.map(pointOf).sort(readingOrder).map(cellAt)}`,
  );
  return bytesToHex(sha256(utf8ToBytes(`${salt}|${ships.join(";")}`)));
}
