/** The room's state in sentences. */

import type { EventOf, Next, Seat } from "../protocol";
import { opposite, type Room } from "../table/room";

export function playerName(room: Room, seat: Seat): string {
  const player = room.players[seat];
  return player?.name || (player?.bot ? "Computer" : seat === "host" ? "Host" : "Guest");
}

/** A name fit to stand in a sentence: a right-to-left one must not reorder the words around it. */
export function nameIn(room: Room, seat: Seat): string {
  const name = playerName(room, seat);
  return /^[ -~]*$/.test(name) ? name : `\u2068${name}\u2069`;
}

const ASKED: Record<Exclude<Next["action"], "REPORT">, { ofYou: string; ofThem: string }> = {
  READY: { ofYou: "Place your fleet", ofThem: "is placing ships" },
  FIRE: { ofYou: "Your turn", ofThem: "is aiming" },
  DRAW: { ofYou: "Your turn", ofThem: "is thinking" },
  REVEAL: { ofYou: "Proving your fleet…", ofThem: "is proving their fleet" },
};

export function headline(room: Room, viewer: Seat | null): string {
  const { next, round } = room;
  if (round.result) return verdict(room, round.result.winner, viewer);
  if (room.closed) return "Room closed";
  const awaited = next?.seats.find((seat) => seat === viewer) ?? next?.seats[0];
  if (!room.players.guest && awaited !== viewer) return "Waiting for an opponent";
  if (!next || !awaited) return "One moment…";
  if (next.action === "REPORT") {
    // The answer takes milliseconds, so the defender's line stays as it was.
    const shooter = opposite(awaited);
    return shooter === viewer ? "Shot fired…" : `${nameIn(room, shooter)} ${ASKED.FIRE.ofThem}`;
  }
  const { ofYou, ofThem } = ASKED[next.action];
  return awaited === viewer ? ofYou : `${nameIn(room, awaited)} ${ofThem}`;
}

function verdict(room: Room, winner: Seat | null, viewer: Seat | null): string {
  if (!winner) return "Nobody wins";
  return winner === viewer ? "You win!" : `${nameIn(room, winner)} wins`;
}

export function resultSentence(room: Room, result: EventOf<"FINISHED">, viewer: Seat | null): string {
  if (!result.winner) return DRAWN[result.reason] ?? "The game ended without a winner.";
  const loser = opposite(result.winner);
  const subject = (seat: Seat) => (seat === viewer ? "You" : nameIn(room, seat));
  const sentences: Record<typeof result.reason, string> = {
    sunk: `${subject(result.winner)} sank ${loser === viewer ? "your" : "the"} whole fleet.`,
    last_line: `${subject(loser)} drew the last line.`,
    out_of_ammo: `The ammunition ran out. ${subject(result.winner)} scored more hits.`,
    resigned: `${subject(loser)} resigned.`,
    timed_out: `${subject(loser)} ran out of time.`,
    abandoned: `${subject(loser)} left the game.`,
    cheated: `${subject(loser)} gave answers that could not be proved true.`,
  };
  return sentences[result.reason] ?? "The game is over.";
}

const DRAWN: Partial<Record<EventOf<"FINISHED">["reason"], string>> = {
  out_of_ammo: "The ammunition ran out with the hits level.",
  timed_out: "Time ran out.",
  cheated: "Neither side could prove its answers.",
};

export function closedSentence(room: Room, closed: EventOf<"CLOSED">, viewer: Seat | null): string {
  const leaver = room.leaver ?? (viewer && opposite(viewer));
  const sentences: Record<typeof closed.reason, string> = {
    left: leaver && leaver !== viewer ? `${nameIn(room, leaver)} has left the room.` : "The room is closed.",
    expired: room.players.guest ? "The room has expired." : "Nobody joined in time, so the room has closed.",
    no_show: "Your opponent never arrived.",
    operator: "The server's operator closed this room.",
  };
  return sentences[closed.reason] ?? "The room is closed.";
}
