import type { GameProps } from "../games/game";
import { absenceOf, absenceSince, clockOf, earliest, type Limit, lifetimeOf } from "../table/limits";
import { isRelaxed } from "../table/room";
import { HOUR_MS } from "./durations";
import { Countdown, useNow } from "./timer";

// An answer takes milliseconds, and its clock would flash by with every shot.
const LATE_ANSWER_MS = 800;

/** When this page's own player may lose for want of a connection. */
export function ownAbsence({ table, room }: GameProps): Limit | null {
  const connection = table.connection.value;
  if (connection.state !== "reconnecting" || !table.seat) return null;
  return absenceSince(room, table.seat, connection.since + table.clockSkewMs);
}

function shownLimit({ table, room }: GameProps, now: number): Limit | null {
  if (table.connection.value.state === "reconnecting") {
    const absence = ownAbsence({ table, room });
    return absence && absence.due > now ? absence : null;
  }
  const clock = clockOf(room);
  if (isRelaxed(room)) return clock && clock.due - now <= HOUR_MS ? clock : null;
  const absences = room.next?.seats.map((seat) => absenceOf(room, seat)) ?? [];
  if (clock?.kind === "answer" && now - (room.round.events.at(-1)?.at ?? 0) < LATE_ANSWER_MS) return null;
  const limit = earliest(clock, ...absences);
  // A round's lifetime waits for an answer or a proof.
  return limit?.kind === "turn" || limit?.kind === "placing" ? earliest(limit, lifetimeOf(room)) : limit;
}

/** The first limit that will end the wait for whoever is awaited. */
export function Clock({ table, room }: GameProps) {
  const now = useNow(table);
  const limit = shownLimit({ table, room }, now);
  return limit && <Countdown limit={limit} now={now} />;
}
