/** Asking for a quick match, and backing out of one. */

import { signal } from "@preact/signals";
import { randomHex } from "../chance";
import { findMatch, withdrawFromMatch } from "../net/api";
import { asProblem } from "../net/problem";
import { forgetKey, isPending, keyFor } from "../net/request-keys";
import type { Seat, Ticket } from "../protocol";
import * as storage from "../storage";
import type { Room } from "./room";
import { keepTicket } from "./saved-seat";

// Time for a reload. The server gives up a seat that stays empty well before that.
const KEY_MS = 30_000;

/** The room in which the player waits because a match fell through. */
export const secondTry = signal<string | null>(null);

/** Two requests with the same one never meet. */
function browserName(): string {
  const stored = storage.read("client");
  const name = typeof stored === "string" && stored ? stored : randomHex(32);
  storage.write("client", name);
  return name;
}

/** Whether a request was cut short by a reload. */
export function isAsking(game: string): boolean {
  return isPending(`matches.${game}`);
}

/** A wish for a match. However often it is asked, it gets one seat at most. */
export class MatchRequest {
  private readonly route: string;
  private readonly key: string;

  /** `after` is the code of a match that fell through. */
  constructor(
    private readonly game: string,
    private readonly after?: string,
  ) {
    this.route = `matches.${game}`;
    this.key = keyFor(this.route, KEY_MS);
  }

  /** The seat is saved before this settles. */
  async ask(name: string | undefined): Promise<Ticket> {
    const { game, after, key } = this;
    const ticket = await findMatch({ game, name, client: browserName(), after }, key).catch((error) => {
      // A gateway of 0.1 knows neither field.
      if (asProblem(error).type !== "bad-request") throw error;
      return findMatch({ game, name }, key);
    });
    keepTicket(ticket, { seeking: true, matchKey: key });
    forgetKey(this.route, key);
    if (after) secondTry.value = ticket.roomCode;
    return ticket;
  }

  withdraw(): void {
    forgetKey(this.route, this.key);
    void withdrawFromMatch(this.key);
  }
}

/** Whether the match fell through, and not because this seat's player walked out or let the clock run down. */
export function wasLetDown({ closed, leaver, round }: Room, seat: Seat): boolean {
  const hasResigned = round.events.some((event) => event.type === "RESIGNED" && event.seat === seat);
  const wasIdle = ["placing", "turn"].includes(round.result?.limit ?? "") && round.lastAwaited.includes(seat);
  return closed?.reason === "no_show" && leaver !== seat && !hasResigned && !wasIdle;
}
