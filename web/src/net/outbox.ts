import type { ClientFrame, Command } from "../protocol";
import type { Pending, Verdict } from "../table/transport";

const OVERTAKEN = "The game has gone on elsewhere since then.";

interface Entry extends Pending {
  settle(verdict: Verdict): void;
}

/** Commands that wait for their answer. Only the oldest is ever in flight, and it keeps its `id`. */
export class Outbox {
  private readonly queue: Entry[] = [];
  /** Null until a connection has said which `id` comes next. */
  private lastId: number | null = null;

  /** `write` may drop a frame: `resume` sends it again. `keep` is given the queue before any of it is written. */
  constructor(
    private readonly write: (frame: ClientFrame) => void,
    private readonly keep: (pending: Pending[]) => void,
  ) {}

  get inFlight(): Readonly<Entry> | undefined {
    return this.queue[0];
  }

  add(command: Command, id?: number): Promise<Verdict> {
    return new Promise((settle) => {
      if (this.queue.push({ command, id, settle }) === 1) this.transmit();
      else this.save();
    });
  }

  /** Go on after a new connection has said which `id` the room accepted last. */
  resume(lastId: number): void {
    const id = this.inFlight?.id;
    this.lastId = Math.max(this.lastId ?? 0, lastId, id ?? 0);
    // The seat has been played from another device, and what waits here was meant for an earlier position.
    if (id !== undefined && id < lastId) this.abandon(OVERTAKEN);
    if (id === lastId) this.answer(id, { accepted: true });
    else this.transmit();
  }

  answer(id: number, verdict: Verdict): void {
    if (this.inFlight?.id !== id) return;
    this.queue.shift()?.settle(verdict);
    this.transmit();
  }

  transmit(): void {
    const entry = this.queue[0];
    if (entry && this.lastId !== null) entry.id ??= ++this.lastId;
    this.save();
    if (entry?.id) this.write({ ...entry.command, id: entry.id });
  }

  /** After a restore. Chat and leaving make sense in any position, so they stay, to be numbered afresh. */
  dropMoves(reason: string): void {
    for (const { command, settle } of this.queue.splice(0)) {
      if (command.type === "CHAT" || command.type === "LEAVE") this.queue.push({ command, settle });
      else settle({ accepted: false, reason });
    }
    this.save();
  }

  /** What was given to `keep` stays, for a later page to send. */
  abandon(reason: string): void {
    for (const entry of this.queue.splice(0)) entry.settle({ accepted: false, reason });
  }

  private save(): void {
    this.keep(this.queue.map(({ command, id }) => ({ command, id })));
  }
}
