/** Why rules cannot be played, in the form's words. */

import type { NavalRules } from "../../../protocol";
import type { Reading } from "../../../widgets/typed-field";
import { boardOf } from "../../board";
import { mayFit } from "../logic/random-fleet";
import { parseShape, rotations } from "../logic/shapes";
import { inWords } from "../logic/titles";

// The protocol's.
const MOST_FLEET_CELLS = 300;
export const LONGEST_SHIP_NAME = 24;

/** Only what is certain. The server has the last word on a fleet that barely fits. */
export function faultIn(rules: NavalRules): string | null {
  const board = boardOf(rules);
  const sea = `the ${board.dimensions} sea`;
  const ships = rules.fleet.map(({ ship, shape }) => ({ name: inWords(ship), points: parseShape(shape) }));
  const twin = ships.find(({ name }, index) => ships.findIndex((ship) => ship.name === name) < index);
  if (twin) return `Two ships are called ${twin.name}. Rename one.`;
  if (board.islands.size > board.cells.length / 4) return `Islands may cover a quarter of ${sea} at most.`;
  const giant = ships.find(
    ({ points }) => !rotations(points).some((turn) => turn.every((at) => board.contains(at))),
  );
  if (giant) return `${giant.name} is too long for ${sea}.`;
  const cells = ships.flatMap(({ points }) => points).length;
  if (cells > MOST_FLEET_CELLS) return `The fleet has ${cells} cells, and the most is ${MOST_FLEET_CELLS}.`;
  if (mayFit(rules)) return null;
  return `The fleet does not fit on ${sea}${rules.touching ? "" : " without touching"}. Enlarge the sea, or drop a ship.`;
}

/** A name as the protocol writes it. Accents and punctuation may go, but never a letter or a digit. */
export function readShipName(typed: string): Reading<string> {
  const plain = typed.normalize("NFKD").replace(/\p{M}/gu, "").toUpperCase();
  const value = (plain.match(/[\p{L}\p{N}]+/gu) ?? []).join("_");
  if (/[^A-Z\d_]/.test(value)) return { complaint: "Use the letters A to Z, and digits." };
  if (!/^[A-Z]/.test(value)) return { complaint: "Start the name with a letter." };
  return value.length > LONGEST_SHIP_NAME ? { complaint: "This name is too long." } : { value };
}
