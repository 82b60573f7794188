/** A room that lives in the page. It writes the events that the server would, and sends nothing. */

import type { Command, EventOf, GameEvent, Next, Rules, Seat } from "../protocol";
import { foldRoom, opposite, type Room } from "../table/room";
import type { Transport, TransportListener, Verdict } from "../table/transport";

type Unstamped<Event> = Event extends GameEvent ? Omit<Event, "v" | "n" | "at" | "next"> : never;
export type Fact = Unstamped<GameEvent>;

export type Ruling =
  { fact: Fact; next: Next | null } | { fact: Fact; winner: Seat; reason: EventOf<"FINISHED">["reason"] };

export interface LocalGame {
  game: string;
  rules: Rules;
  names: Record<Seat, string | null>;
  opening(first: Seat): Next;
  /** What an awaited move leads to, or why it is refused. */
  judge(room: Room, seat: Seat, command: Command): Ruling | string;
  /** The computer in the guest's seat. Without one, the page moves for whichever seat is awaited. */
  rival?(room: Room): { delayMs: number; move(): Command } | null;
}

// The seats take turns to start, as they do online.
export function firstIn(round: number): Seat {
  return round % 2 === 1 ? "host" : "guest";
}

export class LocalTransport implements Transport {
  private room: Room | null;
  private unheard: GameEvent[] = [];
  private thinking: ReturnType<typeof setTimeout> | undefined;
  private isClosed = false;

  /** `keep` is given all that it takes to resume, before the listener hears of it. */
  constructor(
    private readonly game: LocalGame,
    private events: readonly GameEvent[],
    private readonly keep: (events: readonly GameEvent[]) => void,
    private readonly listener: TransportListener,
  ) {
    this.room = events.reduce(foldRoom, null);
    this.unheard = [...events];
    if (!this.room) this.open();
    this.publish();
    listener.connection({ state: "live" });
  }

  async send(command: Command): Promise<Verdict> {
    // An automatic move may be sent while the table that owns this transport is still being told of an event.
    await Promise.resolve();
    return this.apply(this.game.rival ? "host" : (this.room?.next?.seats[0] ?? "host"), command);
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.thinking);
  }

  private open(): void {
    const { game, rules, names, rival } = this.game;
    const options = {
      turnSeconds: null,
      readSeconds: 0,
      verified: false,
      watchable: false,
      quickMatch: false,
    };
    this.record({ type: "OPENED", format: 1, roomCode: "", game, rules, ...options });
    this.record({ type: "JOINED", seat: "host", name: names.host, bot: false });
    this.record({ type: "JOINED", seat: "guest", name: names.guest, bot: Boolean(rival) });
    this.start(1);
  }

  private start(round: number): void {
    // Earlier rounds are of no more use, and would fill the browser's storage.
    this.events = this.events.filter(({ type }) => type === "OPENED" || type === "JOINED");
    this.record({ type: "STARTED", round, first: firstIn(round) }, this.game.opening(firstIn(round)));
  }

  private apply(seat: Seat, command: Command): Verdict {
    const { room } = this;
    if (!room || room.closed || this.isClosed) return { accepted: false, reason: "This game is closed." };
    if (command.type === "REMATCH") this.start(room.round.number + 1);
    else if (command.type === "LEAVE") {
      this.record({ type: "LEFT", seat });
      this.record({ type: "CLOSED", reason: "left" });
    } else {
      const ruling = this.rule(room, seat, command);
      if (typeof ruling === "string") return { accepted: false, reason: ruling };
      this.record(ruling.fact, "next" in ruling ? ruling.next : null);
      if ("winner" in ruling) this.record({ type: "FINISHED", winner: ruling.winner, reason: ruling.reason });
    }
    this.publish();
    return { accepted: true };
  }

  private rule(room: Room, seat: Seat, command: Command): Ruling | string {
    if (room.round.result) {
      return command.type === "REVEAL" ? this.game.judge(room, seat, command) : "The game is over.";
    }
    if (command.type === "RESIGN") {
      return { fact: { type: "RESIGNED", seat }, winner: opposite(seat), reason: "resigned" };
    }
    const isAwaited = room.next?.action === command.type && room.next.seats.includes(seat);
    return isAwaited ? this.game.judge(room, seat, command) : "It is not your turn for that.";
  }

  private record(fact: Fact, next: Next | null = null): void {
    const event: GameEvent = { ...fact, v: 2, n: (this.room?.n ?? 0) + 1, at: Date.now(), next };
    this.room = foldRoom(this.room, event);
    this.events = [...this.events, event];
    this.unheard.push(event);
  }

  private publish(): void {
    this.keep(this.events);
    clearTimeout(this.thinking);
    const plan = this.room && !this.room.closed ? this.game.rival?.(this.room) : null;
    if (plan) this.thinking = setTimeout(() => this.apply("guest", plan.move()), plan.delayMs);
    this.listener.events(this.unheard.splice(0));
  }
}
