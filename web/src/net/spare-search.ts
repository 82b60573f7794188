// With one gateway of two hanging, they all miss the other once in 4,000 times.
const TRIES = 12;
// TCP, TLS and the upgrade take four at most.
const ROUND_TRIPS_OF_A_TRY = 6;
const SHORTEST_TRY_MS = 400;

/**
 * While a PING goes unanswered, looks for a socket that opens. If one does, the link is sound and the gateway
 * hangs. A load balancer may pick that gateway again, and a browser makes one handshake at a time, so each try
 * is brief. The doubtful socket is given its full time all the same, so a slow link loses nothing.
 */
export class SpareSearch {
  private ws: WebSocket | null = null;
  private timer: number;
  private triesLeft = TRIES;
  private readonly tryMs: number;

  constructor(
    private readonly url: string,
    roundTripMs: number,
    private readonly found: (spare: WebSocket) => void,
  ) {
    this.tryMs = Math.max(SHORTEST_TRY_MS, ROUND_TRIPS_OF_A_TRY * roundTripMs);
    this.timer = window.setTimeout(() => this.tryAgain(), this.tryMs);
  }

  stop(): void {
    clearTimeout(this.timer);
    if (!this.ws) return;
    this.ws.onopen = this.ws.onclose = null;
    this.ws.close();
    this.ws = null;
  }

  private tryAgain(): void {
    this.stop();
    if (this.triesLeft-- === 0) return;
    const ws = new WebSocket(this.url);
    this.ws = ws;
    this.timer = window.setTimeout(() => this.tryAgain(), this.tryMs);
    // Firefox would hold back later sockets for each further handshake that failed.
    ws.onclose = () => this.stop();
    ws.onopen = () => {
      this.ws = null;
      this.stop();
      this.found(ws);
    };
  }
}
