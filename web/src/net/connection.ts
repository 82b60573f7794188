import { randomHex } from "../chance";
import type { Command, ErrorFrame, GameEvent, ServerFrame, Welcome } from "../protocol";
import { parseReplay } from "../replay/file";
import type { Disconnection, Transport, TransportListener, Verdict } from "../table/transport";
import { socketUrl } from "./address";
import { fetchReplay } from "./api";
import { BROKEN, disconnectionFor, NO_SUCH_ROOM, retryDelayMs, retrySentence } from "./close-codes";
import { Outbox } from "./outbox";
import { asProblem } from "./problem";
import { Socket } from "./socket";

const NOT_CONNECTED = "You are no longer connected to this room.";

/** The transport to a room on the server. When a socket breaks, it opens another and misses no event. */
export class Connection implements Transport {
  private readonly client = randomHex(16);
  private readonly outbox = new Outbox((frame) => this.live && this.socket?.send(frame));
  private readonly stopped = new AbortController();
  private socket: Socket | null = null;
  private welcome: Welcome | null = null;
  private live = false;
  /** The number of the last event received. A new socket asks for those after it. */
  private since = 0;
  private backlog: GameEvent[] = [];
  private attempt = 0;
  private failures = 0;
  private retryTimer: number | undefined;

  /** Without a token, it watches. */
  constructor(
    private readonly roomCode: string,
    private readonly token: string | null,
    private readonly listener: TransportListener,
  ) {
    const { signal } = this.stopped;
    window.addEventListener("online", () => this.checkSocket(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden || this.checkSocket(), { signal });
    this.connect();
  }

  async send(command: Command): Promise<Verdict> {
    // Before the first welcome there is no telling which `id` comes next.
    if (!this.welcome || this.stopped.signal.aborted) return { accepted: false, reason: NOT_CONNECTED };
    return this.outbox.add(command);
  }

  close(): void {
    this.stopped.abort();
    clearTimeout(this.retryTimer);
    this.socket?.close();
    this.outbox.abandon(NOT_CONNECTED);
  }

  private connect(): void {
    clearTimeout(this.retryTimer);
    const { client, since } = this;
    this.socket = new Socket(
      socketUrl(this.roomCode),
      { type: "HELLO", token: this.token ?? undefined, since, client, attempt: ++this.attempt },
      { frame: (frame) => this.receive(frame), closed: (code) => this.onSocketClosed(code) },
    );
  }

  /** A phone that slept, or changed networks, holds either no socket or a doubtful one. */
  private checkSocket(): void {
    if (this.socket) this.socket.probe();
    else this.connect();
  }

  private receive(frame: ServerFrame): void {
    if ("n" in frame) this.receiveEvent(frame);
    else if (frame.type === "ERROR") this.receiveError(frame);
    else if (frame.type === "WELCOME") {
      this.welcome = frame;
      this.socket?.pace(frame.limits);
      this.listener.clock(frame.now);
      this.catchUp(frame);
    }
  }

  private receiveEvent(event: GameEvent): void {
    if (!this.welcome || event.n <= this.since) return;
    // An event is missing. The next socket will be sent it.
    if (event.n > this.since + 1) {
      this.socket?.fail(BROKEN);
      return;
    }
    this.since = event.n;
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
    if (this.since < welcome.head) return;
    this.live = true;
    this.failures = 0;
    this.deliver();
    this.outbox.resume(welcome.lastId);
    this.listener.connection({ state: "live" });
  }

  private deliver(): void {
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

  private onSocketClosed(code: number): void {
    this.socket = null;
    this.live = false;
    const disconnection = disconnectionFor(code, this.token === null);
    if (!disconnection) {
      const delayMs = retryDelayMs(code, this.failures++, Math.random);
      this.retryTimer = window.setTimeout(() => this.connect(), delayMs);
      this.listener.connection({ state: "reconnecting", sentence: retrySentence(code) });
    } else if (code === NO_SUCH_ROOM) void this.finishFromReplay(disconnection);
    else this.end(disconnection);
  }

  /** The room closed while we were away. Its replay, if still kept, says how the game ended. */
  private async finishFromReplay(fallback: Disconnection): Promise<void> {
    this.close();
    const replay = await fetchReplay(this.roomCode, this.token).then(parseReplay).catch(asProblem);
    if (Array.isArray(replay)) this.backlog.push(...replay.filter((event) => event.n > this.since));
    this.end(this.backlog.at(-1)?.type === "CLOSED" ? null : fallback);
  }

  private end(disconnection: Disconnection | null): void {
    this.close();
    this.listener.connection({ state: "ended", disconnection });
    this.deliver();
  }
}
