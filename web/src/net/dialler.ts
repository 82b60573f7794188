import { get } from "./api";
import { BROKEN, retryDelayMs, retrySentence } from "./close-codes";
import { asProblem } from "./problem";

// Fewer could be a balancer that has yet to drop a dead gateway.
const FAILURES_OF_A_BLOCK = 3;
const BLOCKED =
  "The server answers, but WebSockets do not get through to it. A proxy or a firewall on the way must let them pass.";

/**
 * Decides when to open the next socket. Firefox holds each one back for longer with every handshake that has
 * failed, up to a minute. So after one has, this asks over HTTP, and dials only when a gateway has answered.
 */
export class Dialler {
  /** Tries in a row, by socket or by HTTP, that have not led to the room. */
  private failures = 0;
  private failedHandshakes = 0;
  private timer: number | undefined;
  /** The number of the newest try. The answer to an older one is ignored. */
  private tries = 0;

  /** `explain` is given the cause of the wait, in a sentence for the player. */
  constructor(
    private readonly dial: () => void,
    private readonly explain: (sentence: string) => void,
  ) {}

  succeeded(): void {
    this.failures = this.failedHandshakes = 0;
  }

  /** A socket has closed with this code. */
  failed(code: number, hasOpened: boolean, reason = ""): void {
    this.failedHandshakes = hasOpened ? 0 : this.failedHandshakes + 1;
    // All but the first followed an answer over HTTP.
    this.wait(code, this.failedHandshakes > FAILURES_OF_A_BLOCK ? BLOCKED : retrySentence(code, reason));
  }

  async tryNow(): Promise<void> {
    this.stop();
    const attempt = this.tries;
    const problem = this.failedHandshakes > 0 && (await get("config").then(() => null, asProblem));
    if (attempt !== this.tries) return;
    if (!problem) return this.dial();
    this.failedHandshakes = 1;
    this.wait(BROKEN, retrySentence(BROKEN));
  }

  stop(): void {
    clearTimeout(this.timer);
    this.tries++;
  }

  private wait(code: number, sentence: string): void {
    this.timer = window.setTimeout(() => this.tryNow(), retryDelayMs(code, this.failures++, Math.random));
    this.explain(sentence);
  }
}
