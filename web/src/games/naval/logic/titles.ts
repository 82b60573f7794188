import type { NavalRules } from "../../../protocol";
import { isStraight, parseShape } from "./shapes";

/** By length. `SHIP_2` tells a player nothing, so such a ship goes by its class. */
const CLASSES = ["Gunboat", "Patrol boat", "Cruiser", "Battleship", "Carrier"];

export function inWords(name: string): string {
  const words = name.replaceAll("_", " ").toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function classOf({ ship, shape: rows }: NavalRules["fleet"][number]): string {
  const shape = parseShape(rows);
  return (/^SHIP_\d+$/.test(ship) && isStraight(shape) && CLASSES[shape.length - 1]) || inWords(ship);
}

/** What players call each ship, in the rules' order. Ships of one class are numbered. */
export function shipTitles(rules: NavalRules): Map<string, string> {
  const ships = rules.fleet.map((ship) => ({ name: ship.ship, title: classOf(ship) }));
  return new Map(
    ships.map((ship) => {
      const sisters = ships.filter(({ title }) => title === ship.title);
      return [ship.name, sisters.length > 1 ? `${ship.title} ${sisters.indexOf(ship) + 1}` : ship.title];
    }),
  );
}

export function shipTitle(rules: NavalRules, ship: string): string {
  return shipTitles(rules).get(ship) ?? inWords(ship);
}
