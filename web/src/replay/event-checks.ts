/** What the screens rely on in each event. The server sees to it online, but a file can hold anything. */

import { type Board, boardOf } from "../games/board";
import type { NavalRules } from "../protocol";
import {
  type Check,
  type Fields,
  isObject,
  list,
  matching,
  misfit,
  object,
  oneOf,
  optional,
  whole,
} from "../protocol/checks";

const MAX_SIZE = 26;
const MAX_SHIPS = 20;

const text: Check = (value) => typeof value === "string" && value.length <= 200;
const flag = oneOf(true, false);
const seat = oneOf("host", "guest");

const direction = oneOf("north", "east", "south", "west");
const seaAndWind: Fields = {
  size: whole(3, MAX_SIZE),
  columns: optional(whole(5, MAX_SIZE)),
  islands: optional(list(text, 0, MAX_SIZE ** 2)),
  wind: optional(object({ every: whole(1, 20), gusts: whole(1, 30) })),
};
const ship = object({ ship: text, shape: list(matching(/^[*.]{1,26}$/), 1, MAX_SIZE) });
const rules: Check = (value) =>
  isObject(value) &&
  !misfit(value, seaAndWind) &&
  hasIslandsOnBoard(value as unknown as NavalRules) &&
  (!("fleet" in value) || list(ship, 1, MAX_SHIPS)(value.fleet));

function hasIslandsOnBoard(rules: NavalRules): boolean {
  return (rules.islands ?? []).every((cell) => boardOf(rules).has(cell));
}

function fieldsOn(board: Board): Record<string, Fields> {
  // A dishonest reveal may name cells that are off this board.
  const anyCell = matching(/^[A-Z][1-9]\d?$/);
  const cell: Check = (value) => typeof value === "string" && board.has(value) && !board.islands.has(value);
  const cells = list(cell, 0, board.cells.length);
  const result = object({ cell, outcome: matching(/^(MISS|HIT|SUNK)$/), ship: optional(text) });
  const placed = object({ ship: text, cells: list(anyCell, 0, MAX_SIZE ** 2) });
  const ending = { winner: optional(seat), reason: matching(/^[a-z_]{1,40}$/) };
  return {
    OPENED: { roomCode: text, game: text, rules, turnSeconds: optional(whole(1)), verified: flag },
    JOINED: { seat, name: optional(text) },
    STARTED: { round: whole(1), first: seat, forecast: optional(direction) },
    AWAY: { seat },
    BACK: { seat },
    LEFT: { seat },
    READIED: { seat, commitment: optional(text) },
    FIRED: { seat, cells, aflame: optional(cells), weapon: optional(text), ammo: optional(whole(0)) },
    REPORTED: { seat, results: list(result, 0, board.cells.length) },
    GUST: { toward: direction, forecast: optional(direction) },
    DREW: { seat, from: cell, to: cell },
    CLAIMED: ending,
    FINISHED: ending,
    REVEALED: { seat, salt: text, fleet: list(placed, 0, MAX_SIZE ** 2), honest: flag },
  };
}

const COMMON: Fields = {
  at: whole(0),
  next: optional(
    object({ action: text, seats: list(seat, 0, 2), cells: optional(list(text, 0, MAX_SIZE ** 2)) }),
  ),
};

/** For this board, a function that names an event's first unusable field. */
export function fieldChecker(
  board = boardOf({ size: MAX_SIZE }),
): (event: Record<string, unknown>) => string | undefined {
  const byType = new Map(Object.entries(fieldsOn(board)));
  return (event) => misfit(event, { ...COMMON, ...byType.get(String(event.type)) });
}
