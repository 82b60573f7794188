/** The room's state in sentences. */

import type { EventOf, Next, Seat, TimeLimit } from "../protocol";
import { hasBegun, hasEnded, isAway, isRelaxed, opposite, type Room, revealOf } from "../table/room";

export function playerName(room: Room, seat: Seat): string {
  const player = room.players[seat];
  return player?.name || (player?.bot ? "Computer" : seat === "host" ? "Host" : "Guest");
}

/**
 * A name fit to stand in a sentence. A right-to-left one must not reorder the words around it, nor a long one
 * push them off a phone. `live-text.tsx` makes a `<bdi>` of what is marked here, which styles can shorten.
 */
export function isolated(name: string): string {
  return /^[ -~]{0,14}$/.test(name) ? name : `\u2068${name}\u2069`;
}

export function nameIn(room: Room, seat: Seat): string {
  return isolated(playerName(room, seat));
}

/** The word for a seat at the start of a sentence. */
export function subject(room: Room, seat: Seat, viewer: Seat | null): string {
  return seat === viewer ? "You" : nameIn(room, seat);
}

const ASKED: Record<Exclude<Next["action"], "REPORT">, { ofYou: string; ofThem: string }> = {
  READY: { ofYou: "Place your fleet", ofThem: "is placing ships" },
  FIRE: { ofYou: "Your turn", ofThem: "is aiming" },
  DRAW: { ofYou: "Your turn", ofThem: "is thinking" },
  REVEAL: { ofYou: "Proving your fleet…", ofThem: "is proving their fleet" },
};

/** A newer server may await an action that this release has never heard of. */
export function isKnownAction({ action }: Next): boolean {
  return action === "REPORT" || Object.hasOwn(ASKED, action);
}

/** The round's result. Null too if the room closed on it, which the server records as a game abandoned. */
export function resultOf(room: Room): EventOf<"FINISHED"> | null {
  const { result, events } = room.round;
  if (result?.reason !== "abandoned" || result.winner) return result;
  const wasPlayed = room.players.guest && hasBegun(room);
  return wasPlayed && (result.limit || events.some(({ type }) => type === "CLAIMED")) ? result : null;
}

const WHEN_BACK: Record<Next["action"], string> = {
  READY: "place their ships",
  FIRE: "fire",
  REPORT: "answer your shot",
  DRAW: "draw",
  REVEAL: "prove their fleet",
};

/** In a relaxed room, what the player's absent opponent will do next. */
export function absenceSentence(room: Room, viewer: Seat | null): string | null {
  const { next } = room;
  if (!viewer || !next || next.seats.includes(viewer) || !isRelaxed(room)) return null;
  const rival = opposite(viewer);
  if (!isAway(room, rival)) return null;
  return `${nameIn(room, rival)} will ${WHEN_BACK[next.action] ?? "move"} when they are back`;
}

export function headline(room: Room, viewer: Seat | null): string {
  const { next } = room;
  const result = resultOf(room);
  if (result) return winnerHeadline(room, result.winner, viewer);
  if (hasEnded(room)) return "Room closed";
  const awaited = next?.seats.find((seat) => seat === viewer) ?? next?.seats[0];
  if (!room.players.guest && awaited !== viewer) return "Waiting for an opponent";
  if (!next || !awaited) return "One moment…";
  if (awaited !== viewer && isAway(room, awaited)) return `Waiting for ${nameIn(room, awaited)}`;
  if (next.action === "REPORT") {
    // The answer takes milliseconds, so the defender's line stays as it was.
    const shooter = opposite(awaited);
    return shooter === viewer ? "Shot fired…" : `${nameIn(room, shooter)} ${ASKED.FIRE.ofThem}`;
  }
  if (!isKnownAction(next)) return "One moment…";
  if (next.action === "READY" && !viewer && next.seats.length > 1) return "Both are placing ships";
  if (next.action === "DRAW" && !viewer) return `${nameIn(room, awaited)} to draw`;
  const { ofYou, ofThem } = ASKED[next.action];
  return awaited === viewer ? ofYou : `${nameIn(room, awaited)} ${ofThem}`;
}

function winnerHeadline(room: Room, winner: Seat | null, viewer: Seat | null): string {
  if (!winner) return "Nobody wins";
  return winner === viewer ? "You win!" : `${nameIn(room, winner)} wins`;
}

export function resultSentence(room: Room, result: EventOf<"FINISHED">, viewer: Seat | null): string {
  // A claim that fails keeps the limit of the ending that it replaces.
  const limit = ["timed_out", "abandoned"].includes(result.reason) ? result.limit : null;
  if (!result.winner) {
    return (limit && LIMIT_FOR_BOTH[limit]) ?? NO_WINNER[result.reason] ?? "The game ended without a winner.";
  }
  const loser = opposite(result.winner);
  const who = (seat: Seat) => subject(room, seat, viewer);
  const sentences: Record<typeof result.reason, string> = {
    sunk: `${who(result.winner)} sank ${loser === viewer ? "your" : "the"} whole fleet.`,
    last_line: `${who(loser)} drew the last line.`,
    out_of_ammo: `The ammunition ran out. ${who(result.winner)} scored more hits.`,
    resigned: `${who(loser)} resigned.`,
    timed_out: `${who(loser)} ran out of time.`,
    abandoned: `${who(loser)} left the game.`,
    cheated: `${who(loser)} ${foul(room, loser)}, and so ${loser === viewer ? "lose" : "loses"}.`,
  };
  const limits: Partial<Record<TimeLimit, string>> = {
    away: `${who(loser)} ${loser === viewer ? "were" : "was"} away for too long.`,
    answer: `${who(loser)} did not answer a shot in time.`,
    placing: `${who(loser)} did not place a fleet in time.`,
    turn: `${who(loser)} did not move in time.`,
    proof: `${who(loser)} did not show the fleet in time.`,
    lifetime: `The round reached its time limit. ${who(loser)} had taken longer to move.`,
  };
  return (limit && limits[limit]) ?? sentences[result.reason] ?? "The game is over.";
}

function foul(room: Room, seat: Seat): string {
  const { events } = room.round;
  if (revealOf(room, seat)?.honest === false) return "showed a fleet that failed the fair-play check";
  const wasAsked = events.some(({ next }) => next?.action === "REVEAL" && next.seats.includes(seat));
  return wasAsked ? "did not show the fleet when asked for proof" : "gave answers that no fleet could give";
}

const LIMIT_FOR_BOTH: Partial<Record<TimeLimit, string>> = {
  away: "Both players were away for too long.",
  placing: "Neither fleet was placed in time.",
  proof: "The winner was away when asked to show the fleet, so the win could not be verified.",
  lifetime: "The round reached its time limit.",
};

const NO_WINNER: Partial<Record<EventOf<"FINISHED">["reason"], string>> = {
  out_of_ammo: "The ammunition ran out with the hits level.",
  timed_out: "Time ran out.",
  cheated: "Neither side could prove its answers.",
};

/** For a tab in the background: it changes when a friend arrives, and when the turn does. */
export function tabTitle(room: Room, viewer: Seat | null): string {
  const hasJustMet = room.players.guest && room.round.number === 1 && room.next?.action === "READY";
  return viewer && hasJustMet ? `${nameIn(room, opposite(viewer))} is here` : headline(room, viewer);
}

export function closedSentence(
  room: Room,
  closed: Pick<EventOf<"CLOSED">, "reason">,
  viewer: Seat | null,
): string {
  const leaver = room.leaver ?? (viewer && opposite(viewer));
  const sentences: Record<typeof closed.reason, string> = {
    left: leaver && leaver !== viewer ? `${nameIn(room, leaver)} has left the room.` : "The room is closed.",
    expired: room.players.guest ? "The room has expired." : "Nobody joined in time, so the room has closed.",
    no_show: "The match fell through before it began, so nobody won it.",
    operator: "The server's operator closed this room.",
  };
  return sentences[closed.reason] ?? "The room is closed.";
}
