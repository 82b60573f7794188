/**
 * Following a fleet back through the gusts. Berths' weights only estimate how ships hold each other up, and
 * this checks the estimate against the ships of one fleet.
 */

import { drawWeighted, type Random } from "../../../chance";
import type { Arrival, Berth } from "../logic/whereabouts";

/** Whether the ships lay clear of each other, and each that was taken to be held up truly was. */
function isTrueGust(arrivals: Arrival[]): boolean {
  const meets = (cells: number[], { from }: Arrival) => cells.some((cell) => from.claimed.includes(cell));
  if (arrivals.some((one, at) => arrivals.some((other, i) => i < at && meets(one.from.cells, other))))
    return false;
  const staying = arrivals.filter(({ how }) => how === "stopped");
  const held = new Set(arrivals.filter(({ how }) => how === "held"));
  // The loop comes to the ships that it adds, and so follows a queue to its end.
  for (const blocker of staying) {
    for (const ship of held) if (meets(ship.ahead, blocker) && held.delete(ship)) staying.push(ship);
  }
  return held.size === 0;
}

/** Draws one past for the fleet. On average, the result is the fleet's true weight over its estimated one. */
export function retrace(fleet: Berth[], random: Random): number {
  if (!fleet[0]?.arrivals.length) return 1;
  const arrivals = fleet.flatMap(
    (berth) => drawWeighted(berth.arrivals, ({ from, chance }) => from.weight * chance, random) ?? [],
  );
  if (!isTrueGust(arrivals)) return 0;
  const before = arrivals.map(({ from }) => from);
  return arrivals.reduce((factor, { chance }) => factor / chance, retrace(before, random));
}
