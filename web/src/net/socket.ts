import type { ClientFrame, Seat, ServerFrame } from "../protocol";
import { BROKEN } from "./close-codes";
import { config } from "./config";
import { Pacer } from "./pacer";
import { SpareSearch } from "./spare-search";

// A player should not stare at a dead board for a whole keep-alive period.
const LONGEST_QUIET_MS = 10_000;
// A player who waits for the other's move asks sooner, since their own clock may have begun unseen.
const WAITING_MS = 3000;
// An answer takes a round trip, so a player who has waited this long is already wondering.
const LATE_ANSWER_MS = 2000;
// Several round trips of a poor mobile link.
const PONG_TIMEOUT_MS = 4000;

interface SocketListener {
  frame(frame: ServerFrame): void;
  /** `hasOpened` is false if the handshake failed. */
  closed(code: number, hasOpened: boolean, reason: string): void;
  /** This socket is silent, and another has opened. */
  overtaken(spare: WebSocket): void;
}

/** One WebSocket: it says hello, paces what it sends, and counts as closed once it falls silent. */
export class Socket {
  private pacer: Pacer | null = null;
  private watchdog: number | undefined;
  private ping: { sentAt: number; search: SpareSearch } | null = null;
  private roundTripMs = 0;
  private askedAt = -Infinity;
  private hasOpened = false;
  private seat: Seat | null = null;
  private awaitsOtherSeat = false;

  /** `ws` is new, or a spare that is open already. */
  constructor(
    private readonly ws: WebSocket,
    hello: ClientFrame,
    private readonly listener: SocketListener,
  ) {
    const dialledAt = performance.now();
    const greet = () => {
      this.hasOpened = true;
      // It took two at least.
      this.roundTripMs = (performance.now() - dialledAt) / 2;
      this.send(hello);
    };
    if (ws.readyState === WebSocket.OPEN) greet();
    else ws.onopen = greet;
    ws.onclose = (closing) => this.fail(closing.code, closing.reason);
    ws.onmessage = (message) => this.receive(JSON.parse(message.data));
    this.watch(config.value.handshakeTimeoutSeconds * 1000, () => this.fail(BROKEN));
  }

  private receive(frame: ServerFrame): void {
    if (this.ping && frame.type === "PONG") this.roundTripMs = performance.now() - this.ping.sentAt;
    // An answer takes the server's time too, so it shows only that a slow spell is over.
    else if ("id" in frame && "seat" in frame && frame.seat === this.seat)
      this.roundTripMs = Math.min(this.roundTripMs, performance.now() - this.askedAt);
    this.endProbe();
    if ("n" in frame) {
      this.awaitsOtherSeat = !!this.seat && !!frame.next && !frame.next.seats.includes(this.seat);
    } else if (frame.type === "WELCOME") {
      this.seat = frame.seat;
      this.pacer = new Pacer(frame.limits);
    }
    const quietMs = Math.min(config.value.keepAliveSeconds * 1000, LONGEST_QUIET_MS);
    const pingMs = this.awaitsOtherSeat ? Math.min(quietMs, WAITING_MS) : quietMs;
    // Asking early must not cost a slow link its socket.
    this.watch(pingMs, () => this.probe(quietMs - pingMs + PONG_TIMEOUT_MS));
    this.listener.frame(frame);
  }

  /** Send a command, and doubt the socket if nothing comes back soon. */
  ask(frame: ClientFrame): void {
    this.send(frame);
    this.askedAt = performance.now();
    if (!this.ping) this.watch(LATE_ANSWER_MS, () => this.probe());
  }

  private send(frame: ClientFrame): void {
    const write = () => {
      if (this.ws.readyState === WebSocket.OPEN) this.ws.send(JSON.stringify({ v: 2, ...frame }));
    };
    const waitMs = this.pacer?.book(performance.now()) ?? 0;
    if (waitMs > 0) setTimeout(write, waitMs);
    else write();
  }

  /** Ask for a sign of life, and give up on the socket if none comes. */
  probe(timeoutMs = PONG_TIMEOUT_MS): void {
    if (this.ping || !this.pacer) return;
    this.send({ type: "PING" });
    const search = new SpareSearch(this.ws.url, this.roundTripMs, (spare) => this.listener.overtaken(spare));
    this.ping = { sentAt: performance.now(), search };
    this.watch(timeoutMs, () => this.fail(BROKEN));
  }

  private endProbe(): void {
    this.ping?.search.stop();
    this.ping = null;
  }

  /** The listener hears nothing more: closing a dead socket can take a browser minutes. */
  close(): void {
    clearTimeout(this.watchdog);
    this.endProbe();
    this.ws.onopen = this.ws.onclose = this.ws.onmessage = null;
    this.ws.close();
  }

  fail(code: number, reason = ""): void {
    this.close();
    this.listener.closed(code, this.hasOpened, reason);
  }

  private watch(delayMs: number, onSilence: () => void): void {
    clearTimeout(this.watchdog);
    this.watchdog = window.setTimeout(onSilence, delayMs);
  }
}
