import type { Command, NavalRules, Seat } from "../../../protocol";
import type { Room } from "../../../table/room";
import { foldBattle, type Sea } from "./battle";
import { answer, commitment, type Fleet } from "./fleet";
import { fleetAfter } from "./wind";

/** A player's fleet, and the salt of its commitment. It is stored with the seat, so its fields must stay. */
export interface Secret {
  round: number;
  salt: string;
  fleet: Fleet;
  /** Those of the rounds before, newest first. A restored server may go back to one. After a handover, any round's. */
  earlier?: Secret[];
}

const EARLIER_ROUNDS = 4;

function secretsIn(saved: unknown): Secret[] {
  const { earlier, ...newest } = (saved ?? {}) as Partial<Secret>;
  return [newest, ...(Array.isArray(earlier) ? earlier : [])].filter(
    (secret): secret is Secret => typeof secret?.salt === "string" && Array.isArray(secret.fleet),
  );
}

/** What to store, now that a round's secret is `secret`. */
export function withSecret(saved: unknown, secret: Secret): Secret {
  const earlier = secretsIn(saved).filter(({ round }) => round < secret.round);
  return earlier.length > 0 ? { ...secret, earlier: earlier.slice(0, EARLIER_ROUNDS) } : secret;
}

/** What to store when a link brings another secret. Either may be the stale one, so both are kept. */
export function withHandedSecret(saved: unknown, handed: unknown): Secret | null {
  const texts = new Set([...secretsIn(handed), ...secretsIn(saved)].map((secret) => JSON.stringify(secret)));
  const [newest, ...earlier] = [...texts]
    .map((text): Secret => JSON.parse(text))
    .sort((a, b) => b.round - a.round);
  return newest ? { ...newest, earlier } : null;
}

export function secretFor(room: Room, saved: unknown): Secret | null {
  return secretsIn(saved).find(({ round }) => round === room.round.number) ?? null;
}

/** Null unless it is the very fleet that the seat committed to: answers from another would be lies. */
export function committedSecret(room: Room, sea: Sea, saved: unknown): Secret | null {
  const candidates = secretsIn(saved).filter(({ round }) => round === room.round.number);
  return candidates.find(({ salt, fleet }) => commitment(salt, fleet) === sea.commitment) ?? null;
}

export function secretInUse(room: Room, seat: Seat, saved: unknown): Secret | null {
  return committedSecret(room, foldBattle(room.round.events)[seat], saved) ?? secretFor(room, saved);
}

/** Answers a shot, or proves the fleet in a verified room. No other code sends the player's fleet. */
export function automaticMove(rules: NavalRules, room: Room, seat: Seat, saved: unknown): Command | null {
  const sea = foldBattle(room.round.events)[seat];
  const secret = committedSecret(room, sea, saved);
  if (!secret) return null;
  const asked = room.next?.seats.includes(seat) ? room.next.action : null;
  if (asked === "REPORT") {
    const fleet = fleetAfter(rules, secret.fleet, sea.gusts);
    return { type: "REPORT", results: answer(rules, fleet, sea.strikes.keys(), sea.incoming) };
  }
  if (room.opened.verified && !sea.revealed && (asked === "REVEAL" || room.round.result)) {
    return { type: "REVEAL", salt: secret.salt, fleet: secret.fleet };
  }
  return null;
}
