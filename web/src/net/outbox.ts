import type { ClientFrame, Command } from "../protocol";
import type { Verdict } from "../table/transport";

interface Entry {
  command: Command;
  id?: number;
  settle(verdict: Verdict): void;
}

/** Commands that wait for their answer. Only the oldest is ever in flight, and it keeps its `id`. */
export class Outbox {
  private readonly queue: Entry[] = [];
  private lastId = 0;

  /** `write` may drop a frame: `resume` sends it again. */
  constructor(private readonly write: (frame: ClientFrame) => void) {}

  get inFlight(): Readonly<Entry> | undefined {
    return this.queue[0];
  }

  add(command: Command): Promise<Verdict> {
    return new Promise((settle) => {
      if (this.queue.push({ command, settle }) === 1) this.transmit();
    });
  }

  /** Go on after a new connection has said which `id` the room accepted last. */
  resume(lastId: number): void {
    this.lastId = Math.max(this.lastId, lastId);
    const id = this.inFlight?.id;
    if (id !== undefined && id <= lastId) this.answer(id, { accepted: true });
    else this.transmit();
  }

  answer(id: number, verdict: Verdict): void {
    if (this.inFlight?.id !== id) return;
    this.queue.shift()?.settle(verdict);
    this.transmit();
  }

  transmit(): void {
    const entry = this.queue[0];
    if (!entry) return;
    entry.id ??= ++this.lastId;
    this.write({ ...entry.command, id: entry.id });
  }

  /** After a restore. Chat and leaving make sense in any position, so they stay, to be numbered afresh. */
  dropMoves(reason: string): void {
    for (const { command, settle } of this.queue.splice(0)) {
      if (command.type === "CHAT" || command.type === "LEAVE") this.queue.push({ command, settle });
      else settle({ accepted: false, reason });
    }
  }

  abandon(reason: string): void {
    for (const entry of this.queue.splice(0)) entry.settle({ accepted: false, reason });
  }
}
