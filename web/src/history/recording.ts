import { gameFor } from "../games/registry";
import type { GameEvent, Seat } from "../protocol";
import { playerName, resultOf } from "../room/wording";
import { foldRoom, hasBegun, opposite, type Room } from "../table/room";
import type { Table } from "../table/table";
import { type KeptRound, keep, type PastGame } from "./store";

const OF_THE_ROOM = ["OPENED", "JOINED"];
const OF_THE_MOMENT = ["AWAY", "BACK", "CHATTED", "REMATCH_OFFERED", "CLOSED"];

/** The last round, as a replay of its own. */
export function lastRoundIn(events: readonly GameEvent[]): GameEvent[] {
  const start = events.findLastIndex(({ type }) => type === "STARTED");
  return events
    .filter(({ type }, index) => (index < start ? OF_THE_ROOM.includes(type) : !OF_THE_MOMENT.includes(type)))
    .map((event, index) => ({ ...event, n: index + 1 }));
}

function isWorthKeeping(room: Room): boolean {
  const wasPlayed = room.round.events.some(({ type }) => type === "REPORTED" || type === "DREW");
  return Boolean(resultOf(room)) && hasBegun(room) && wasPlayed;
}

/** What to keep of a round, or null if it was not played to a result. `seat` is null for two at one screen. */
export function recordOf(
  events: readonly GameEvent[],
  seat: Seat | null,
  secret: unknown,
): [PastGame, KeptRound] | null {
  const room = events.reduce(foldRoom, null);
  const [game, result] = [room && gameFor(room.opened), room?.round.result];
  if (!room || !game || !result || !isWorthKeeping(room)) return null;
  const replay = events.map((event) => `${JSON.stringify(event)}\n`).join("");
  const { shots = 0, hits = 0 } = (seat && game.shotsOf?.(room, seat)) || {};
  const decided = result.winner === seat ? "won" : "lost";
  const past: PastGame = {
    version: 1,
    id: [result.at, room.opened.roomCode, seat].filter(Boolean).join("-"),
    at: result.at,
    game: room.opened.game,
    opponent: seat ? playerName(room, opposite(seat)) : "Two at this screen",
    isComputer: Boolean(seat && room.players[opposite(seat)]?.bot),
    outcome: !seat ? "played" : result.winner ? decided : "undecided",
    shots,
    hits,
    sankAll: result.winner === seat && result.reason === "sunk",
    size: replay.length,
  };
  // What is saved with a seat can hold the next round's fleet too, which an export must not give away.
  return [past, { seat, secret: (seat && game.secretOf?.(room, seat, secret)) ?? null, replay }];
}

export function recordLastRound(events: readonly GameEvent[], seat: Seat | null, secret: unknown): void {
  const record = recordOf(lastRoundIn(events), seat, secret);
  // Blocked or full storage costs the history only, and its screen says so.
  if (record) keep([record]).catch(() => {});
}

/** Keeps each round as it ends, and again when a fleet is shown afterwards. */
export function recordRounds(table: Table): void {
  let recorded: Room["round"]["events"] | undefined;
  table.room.subscribe((room) => {
    if (!room?.round.result || room.round.events === recorded) return;
    recorded = room.round.events;
    recordLastRound(table.events, table.viewer, table.secret.peek());
  });
}
