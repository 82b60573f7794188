import { randomHex } from "../chance";
import type { Command, ErrorFrame, GameEvent, ServerFrame, Welcome } from "../protocol";
import { parseReplay } from "../replay/file";
import { clockLead, steadyNow } from "../steady-clock";
import type { Disconnection, Mark, Pending, Transport, TransportListener, Verdict } from "../table/transport";
import { socketUrl } from "./address";
import { fetchReplay } from "./api";
import { BROKEN, disconnectionFor, NO_SUCH_ROOM, ROOM_GONE, SEAT_GONE, UNAUTHORIZED } from "./close-codes";
import { Dialler } from "./dialler";
import { Outbox } from "./outbox";
import { asProblem } from "./problem";
import { Socket } from "./socket";

const NOT_CONNECTED = "You are no longer connected to this room.";
const MOVE_LOST = "That move was lost.";
// Less than this would hardly show on a countdown.
const CLOCK_JUMP_MS = 2000;

/** What the browser has saved of a seat. */
interface SeatRecord {
  /** The last event that this browser has had of the room. */
  latest?: Mark | null;
  /** False once another tab has the seat. This one must then neither take it back nor move. */
  isHeld(): boolean;
  keep(pending: Pending[]): void;
}

/** The transport to a room on the server. When a socket breaks, it opens another and misses no event. */
export class Connection implements Transport {
  private readonly client = randomHex(16);
  private readonly outbox = new Outbox(
    (frame) => this.live && this.socket?.ask(frame),
    (pending) => this.record.keep(pending),
  );
  private readonly dialler = new Dialler(
    () => this.connect(),
    (sentence) => this.listener.connection({ state: "reconnecting", sentence, since: this.heardAt }),
  );
  private readonly stopped = new AbortController();
  private socket: Socket | null = null;
  private welcome: Welcome | null = null;
  private live = false;
  /** The number of the last event received. A new socket asks for it again, to compare, and for the rest. */
  private since = 0;
  /** Whether this socket has shown that the room still holds `latest`. */
  private isChecked = false;
  /** Whether the backlog tells of the room from its start, in place of all that was delivered. */
  private isRetelling = false;
  private backlog: GameEvent[] = [];
  private attempt = 0;
  private heardAt = steadyNow();
  private leadAtWelcome = 0;

  latest: Mark | null;

  /** Without a token, it watches. */
  constructor(
    private readonly roomCode: string,
    private readonly token: string | null,
    private readonly listener: TransportListener,
    private readonly record: SeatRecord = { isHeld: () => true, keep() {} },
  ) {
    this.latest = record.latest ?? null;
    const { signal } = this.stopped;
    window.addEventListener("online", () => this.checkSocket(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden || this.checkSocket(), { signal });
    this.connect();
  }

  async send(command: Command, id?: number): Promise<Verdict> {
    if (!this.record.isHeld() || this.stopped.signal.aborted)
      return { accepted: false, reason: NOT_CONNECTED };
    return this.outbox.add(command, id);
  }

  close(): void {
    this.stopped.abort();
    this.dialler.stop();
    this.socket?.close();
    this.outbox.abandon(NOT_CONNECTED);
  }

  private connect(spare?: WebSocket): void {
    if (!this.record.isHeld()) {
      spare?.close();
      return;
    }
    const [client, since] = [this.client, Math.max(this.since - 1, 0)];
    this.isChecked = !this.latest;
    this.socket = new Socket(
      spare ?? new WebSocket(socketUrl(this.roomCode)),
      { type: "HELLO", token: this.token ?? undefined, since, client, attempt: ++this.attempt },
      {
        frame: (frame) => this.receive(frame),
        closed: (code, hasOpened, reason) => this.onSocketClosed(code, hasOpened, reason),
        overtaken: (other) => this.replaceSocket(other),
      },
    );
  }

  /** A phone that slept, or changed networks, holds either no socket or a doubtful one. */
  private checkSocket(): void {
    if (this.socket) this.socket.probe();
    else void this.dialler.tryNow();
  }

  private receive(frame: ServerFrame): void {
    if (frame.type !== "ERROR") this.heardAt = steadyNow();
    if ("n" in frame) this.receiveEvent(frame);
    else if (frame.type === "ERROR") this.receiveError(frame);
    else if (frame.type === "OUTAGE") this.listener.outage(!frame.over);
    else if (frame.type === "WELCOME") {
      this.welcome = frame;
      this.listener.clock(frame.now);
      this.leadAtWelcome = clockLead();
      this.listener.outage(false);
      if (this.latest && frame.head < this.latest.n) this.startOver();
      else this.catchUp(frame);
    }
    // The device has slept, or its clock has been set. Only a new welcome can say what the time is.
    const hasJumped = Math.abs(clockLead() - this.leadAtWelcome) > CLOCK_JUMP_MS;
    if (hasJumped && this.live && !this.stopped.signal.aborted) this.replaceSocket();
  }

  /** The room has been restored from an older copy. */
  private forget(): void {
    this.since = 0;
    this.latest = null;
    this.backlog = [];
    this.isRetelling = true;
  }

  private startOver(): void {
    this.forget();
    this.outbox.dropMoves(MOVE_LOST);
    this.replaceSocket();
  }

  private replaceSocket(spare?: WebSocket): void {
    this.live = false;
    this.socket?.close();
    this.connect(spare);
  }

  private receiveEvent(event: GameEvent): void {
    if (!this.welcome) return;
    if (!this.isChecked && this.latest?.n === event.n) {
      if (!isMarked(event, this.latest)) {
        this.startOver();
        return;
      }
      this.isChecked = true;
      this.catchUp(this.welcome);
    }
    if (event.n <= this.since) return;
    // An event is missing. The next socket will be sent it.
    if (event.n > this.since + 1) {
      this.socket?.fail(BROKEN);
      return;
    }
    this.since = event.n;
    if (this.isChecked) this.latest = { n: event.n, type: event.type, at: event.at };
    this.backlog.push(event);
    if (this.live) this.deliver();
    else this.catchUp(this.welcome);
    if (event.id && "seat" in event && event.seat === this.welcome.seat) {
      this.outbox.answer(event.id, { accepted: true });
    }
    if (event.type === "CLOSED") this.end(null);
  }

  /** Missed events are held back until the last has come, so that nobody acts on a stale turn. */
  private catchUp(welcome: Welcome): void {
    if (!this.isChecked || this.since < welcome.head) return;
    this.live = true;
    this.dialler.succeeded();
    this.deliver();
    this.outbox.resume(welcome.lastId);
    this.listener.connection({ state: "live" });
  }

  private deliver(): void {
    if (this.isRetelling && this.backlog.length > 0) {
      this.isRetelling = false;
      this.listener.restored();
    }
    this.listener.events(this.backlog.splice(0));
  }

  private receiveError(error: ErrorFrame): void {
    const pending = this.outbox.inFlight;
    // A refused chat line may have to wait long, and must not hold up the answer to a shot.
    const isChat = error.id && pending?.command.type === "CHAT";
    if (error.code === "RATE_LIMITED" && !isChat) {
      const retry = () => this.outbox.inFlight === pending && this.outbox.transmit();
      setTimeout(retry, error.retryAfterMs ?? 1000);
    } else if (error.id) {
      this.outbox.answer(error.id, { accepted: false, reason: error.detail });
    }
  }

  private onSocketClosed(code: number, hasOpened: boolean, reason: string): void {
    this.socket = null;
    this.live = false;
    const disconnection = disconnectionFor(code, this.token === null);
    if (!disconnection) this.dialler.failed(code, hasOpened, this.token ? "" : reason);
    else if (code === NO_SUCH_ROOM) void this.finishFromReplay(disconnection);
    else this.end(code === UNAUTHORIZED && this.token && this.latest ? SEAT_GONE : disconnection);
  }

  /** The room closed while we were away. Its replay, if still kept, says how the game ended. */
  private async finishFromReplay(fallback: Disconnection): Promise<void> {
    this.close();
    const replay = await fetchReplay(this.roomCode, this.token).then(parseReplay).catch(asProblem);
    if (Array.isArray(replay)) {
      const { latest } = this;
      if (latest && !replay.some((event) => isMarked(event, latest))) this.forget();
      this.backlog.push(...replay.filter((event) => event.n > this.since));
    }
    const isGone = !Array.isArray(replay) && replay.type === "no-such-room" && this.welcome;
    this.end(this.backlog.at(-1)?.type === "CLOSED" ? null : isGone ? ROOM_GONE : fallback);
  }

  private end(disconnection: Disconnection | null): void {
    this.close();
    this.record.keep([]);
    this.listener.connection({ state: "ended", disconnection });
    this.deliver();
  }
}

function isMarked(event: GameEvent, mark: Mark): boolean {
  return event.n === mark.n && event.type === mark.type && event.at === mark.at;
}
