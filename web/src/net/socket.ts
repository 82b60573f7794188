import type { ClientFrame, Limits, ServerFrame } from "../protocol";
import { BROKEN } from "./close-codes";
import { config } from "./config";
import { Pacer } from "./pacer";

// A player should not stare at a dead board for a whole keep-alive period.
const LONGEST_QUIET_MS = 10_000;
// An answer takes a round trip, so a player who has waited this long is already wondering.
const LATE_ANSWER_MS = 2000;
// Several round trips of a poor mobile link.
const PONG_TIMEOUT_MS = 4000;

interface SocketListener {
  frame(frame: ServerFrame): void;
  /** `hasOpened` is false if the handshake failed. */
  closed(code: number, hasOpened: boolean, reason: string): void;
}

/** One WebSocket: it says hello, paces what it sends, and counts as closed once it falls silent. */
export class Socket {
  private readonly ws: WebSocket;
  private pacer: Pacer | null = null;
  private watchdog: number | undefined;
  private probing = false;
  private hasOpened = false;

  constructor(
    url: string,
    hello: ClientFrame,
    private readonly listener: SocketListener,
  ) {
    this.ws = new WebSocket(url);
    this.ws.onopen = () => {
      this.hasOpened = true;
      this.send(hello);
    };
    this.ws.onclose = (closing) => this.fail(closing.code, closing.reason);
    this.ws.onmessage = (message) => {
      this.probing = false;
      const quietMs = Math.min(config.value.keepAliveSeconds * 1000, LONGEST_QUIET_MS);
      this.watch(quietMs, () => this.probe());
      listener.frame(JSON.parse(message.data));
    };
    this.watch(config.value.handshakeTimeoutSeconds * 1000, () => this.fail(BROKEN));
  }

  pace(limits: Limits): void {
    this.pacer = new Pacer(limits);
  }

  /** Send a command, and doubt the socket if nothing comes back soon. */
  ask(frame: ClientFrame): void {
    this.send(frame);
    if (!this.probing) this.watch(LATE_ANSWER_MS, () => this.probe());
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
  probe(): void {
    if (this.probing || !this.pacer) return;
    this.probing = true;
    this.send({ type: "PING" });
    this.watch(PONG_TIMEOUT_MS, () => this.fail(BROKEN));
  }

  /** The listener hears nothing more: closing a dead socket can take a browser minutes. */
  close(): void {
    clearTimeout(this.watchdog);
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
