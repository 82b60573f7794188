import { computed, effect, type Signal, signal } from "@preact/signals";
import { isOnline } from "../net/reachability";
import type { Command, GameEvent, Next, Seat } from "../protocol";
import { steadyNow } from "../steady-clock";
import { foldRoom, type Room } from "./room";
import { type ConnectionState, MOVED, type OpenTransport, type Transport } from "./transport";

/** "local" is against a computer in this browser; "shared" is two people at one screen. */
export type Venue = "online" | "local" | "shared" | "replay";

export interface TableOptions {
  venue?: Venue;
  /** Null for a spectator. */
  seat: Seat | null;
  /** What the game keeps from the opponent, such as a fleet. Its shape is the game's business. */
  secret: Signal<unknown>;
  transport: OpenTransport;
  /** The command that a seat owes without asking its player, such as the answer to a shot. */
  automaticMove(room: Room, seat: Seat, secret: unknown): Command | null;
}

/** A room as one player or spectator sees it. Screens read its signals, and act only through `send`. */
export class Table {
  readonly venue: Venue;
  readonly secret: Signal<unknown>;
  readonly room = signal<Room | null>(null);
  /** All that `room` was folded from. */
  events: readonly GameEvent[] = [];
  readonly connection = signal<ConnectionState>({ state: "connecting" });
  /** Why the last command was refused. */
  readonly refusal = signal<string | null>(null);
  /** Whether the server has said that it cannot take moves for now. */
  private readonly outage = signal(false);
  /** How often the room has gone back to an earlier copy. */
  readonly restores = signal(0);
  /** The commands that have had no answer yet, oldest first. */
  readonly pending = signal<readonly Command[]>([]);
  private readonly ownSeat: Seat | null;
  private readonly transport: Transport;
  private readonly stopAutomaticMoves: () => void;
  /** How far the referee's clock is ahead of `steadyNow`. */
  clockSkewMs = 0;

  /** The server's word holds only while this device can still hear it. */
  readonly isOut = computed(() => this.outage.value && isOnline.value);

  /** Whether the room on screen is current and no move of ours is on its way. */
  readonly canAct = computed(
    () =>
      this.seat !== null &&
      this.connection.value.state === "live" &&
      this.pending.value.every(({ type }) => type === "CHAT"),
  );

  /** What the room awaits from this seat, if it can be done now. */
  readonly turn = computed<Next | null>(() => {
    const next = this.room.value?.next;
    return this.canAct.value && this.seat && next?.seats.includes(this.seat) ? next : null;
  });

  constructor({ venue = "online", seat, secret, transport, automaticMove }: TableOptions) {
    this.venue = venue;
    this.ownSeat = seat;
    this.secret = secret;
    this.transport = transport({
      events: (events) => {
        this.events = events[0]?.type === "OPENED" ? events : [...this.events, ...events];
        this.room.value = events.reduce(foldRoom, this.room.peek());
      },
      connection: (connection) => {
        this.connection.value = connection;
      },
      restored: () => {
        this.restores.value++;
      },
      outage: (isOn) => {
        this.outage.value = isOn;
      },
      clock: (now) => {
        this.clockSkewMs = now - steadyNow();
      },
    });

    // One try for each state of the room, so that a refused move cannot loop.
    let tried: Room | null = null;
    this.stopAutomaticMoves = effect(() => {
      const room = this.room.value;
      if (!this.canAct.value || !room || !seat || room.closed || room === tried) return;
      const command = automaticMove(room, seat, secret.value);
      if (!command) return;
      tried = room;
      void this.send(command);
    });
  }

  /** The seat that this screen plays. A shared screen plays whichever is awaited. */
  get seat(): Seat | null {
    return this.venue === "shared" ? (this.room.value?.next?.seats[0] ?? "host") : this.ownSeat;
  }

  /** The seat that sentences call "you". */
  get viewer(): Seat | null {
    return this.venue === "shared" ? null : this.ownSeat;
  }

  /** The referee's time, which deadlines are written in. */
  now(): number {
    return steadyNow() + this.clockSkewMs;
  }

  /** Whether the command was accepted. If not, `refusal` says why. */
  async send(command: Command, id?: number): Promise<boolean> {
    this.pending.value = [...this.pending.peek(), command];
    const verdict = await this.transport.send(command, id);
    this.refusal.value = verdict.accepted ? null : verdict.reason;
    this.pending.value = this.pending.peek().filter((other) => other !== command);
    return verdict.accepted;
  }

  isSending(type: Command["type"]): boolean {
    return this.pending.value.some((command) => command.type === type);
  }

  /** Give up the seat after the player has left the screen, however long the connection takes, and close. */
  async leave(): Promise<void> {
    if (!this.isSending("LEAVE")) void this.send({ type: "LEAVE" });
    await new Promise((resolve) => this.pending.subscribe((pending) => pending.length || resolve(null)));
    this.close();
  }

  /** Another tab has opened this game, so what this one holds may be out of date. */
  stepAside(): void {
    this.close();
    this.connection.value = { state: "ended", disconnection: MOVED };
  }

  close(): void {
    this.stopAutomaticMoves();
    this.transport.close();
  }
}
