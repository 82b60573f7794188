import type { EventOf, Expiries, GameEvent, Next, Seat } from "../protocol";

export interface Player {
  name: string | null;
  bot: boolean;
  /** The number of its JOINED. */
  joined: number;
  awaySince: number | null;
}

export interface Round {
  number: number;
  started: EventOf<"STARTED"> | null;
  /** Everything since STARTED, from which the game works out its own state. */
  events: readonly GameEvent[];
  result: EventOf<"FINISHED"> | null;
  /** Whom the room was waiting for when the result came. */
  lastAwaited: readonly Seat[];
  rematchOffers: readonly Seat[];
}

/** What every game has in common. It is the same for both seats and for a spectator. */
export interface Room {
  n: number;
  opened: EventOf<"OPENED">;
  players: Partial<Record<Seat, Player>>;
  round: Round;
  next: Next | null;
  expires: Expiries;
  chat: readonly EventOf<"CHATTED">[];
  leaver: Seat | null;
  closed: EventOf<"CLOSED"> | null;
}

export const SEATS: readonly Seat[] = ["host", "guest"];

const MOVES = ["READIED", "FIRED", "REPORTED", "DREW"];

export function opposite(seat: Seat): Seat {
  return seat === "host" ? "guest" : "host";
}

export function revealOf(room: Room, seat: Seat): EventOf<"REVEALED"> | undefined {
  return room.round.events.filter((event) => event.type === "REVEALED").find((event) => event.seat === seat);
}

/** Whether the round has ended, with a result or with the room. */
export function hasEnded(room: Room): boolean {
  return Boolean(room.round.result || room.closed);
}

/** Whether this is a quick match whose second player has yet to be found. */
export function isSeeking(room: Room): boolean {
  return room.opened.quickMatch && !room.players.guest && !room.closed;
}

export function isRelaxed(room: Room): boolean {
  return room.opened.pace === "relaxed";
}

/** False for a quick match until both strangers have played. Till then nobody can win or lose it. */
export function hasBegun({ opened, players, round }: Room): boolean {
  if (!opened.quickMatch || round.number > 1) return true;
  const moves = round.events.filter(
    ({ type, n }) => MOVES.includes(type) && n > (players.guest?.joined ?? n),
  );
  return SEATS.every((seat) => moves.some((move) => "seat" in move && move.seat === seat));
}

/** The AI of a relaxed room comes and goes with its opponent, and so never counts as away. */
export function isAway(room: Room, seat: Seat): boolean {
  const player = room.players[seat];
  return Boolean(player?.awaySince) && !(player?.bot && isRelaxed(room));
}

/** Whether the seat's player is awaited. A shot is answered without asking them. */
export function isToMove(next: Next | null, seat: Seat): boolean {
  return Boolean(next?.seats.includes(seat)) && next?.action !== "REPORT";
}

/** The room after one more event. An unknown event only moves `n`, `next` and `expires` on. */
export function foldRoom(before: Room | null, event: GameEvent): Room | null {
  const room = event.type === "OPENED" ? emptyRoom(event) : before;
  if (!room) return null;
  const { n, next, expires } = event;
  return { ...room, ...changes(room, event), n, next, expires: expires ?? room.expires };
}

function emptyRoom(opened: EventOf<"OPENED">): Room {
  return {
    n: 0,
    opened,
    players: {},
    round: newRound(null),
    next: null,
    expires: {},
    chat: [],
    leaver: null,
    closed: null,
  };
}

function newRound(started: Round["started"]): Round {
  return {
    number: started?.round ?? 1,
    started,
    events: [],
    result: null,
    lastAwaited: [],
    rematchOffers: [],
  };
}

function changes(room: Room, event: GameEvent): Partial<Room> {
  const { players, round } = room;
  switch (event.type) {
    case "JOINED": {
      const player: Player = { name: event.name, bot: event.bot, joined: event.n, awaySince: null };
      return { players: { ...players, [event.seat]: player } };
    }
    case "AWAY":
    case "BACK": {
      const awaySince = event.type === "AWAY" ? event.at : null;
      return { players: { ...players, [event.seat]: { ...players[event.seat], awaySince } } };
    }
    case "STARTED":
      return { round: newRound(event) };
    case "FINISHED":
      return { round: { ...round, result: event, lastAwaited: room.next?.seats ?? [] } };
    case "REMATCH_OFFERED":
      return { round: { ...round, rematchOffers: [...round.rematchOffers, event.seat] } };
    case "CHATTED":
      return { chat: [...room.chat, event] };
    case "LEFT":
      return { leaver: event.seat };
    case "CLOSED":
      return { closed: event };
    default:
      return { round: { ...round, events: [...round.events, event] } };
  }
}
