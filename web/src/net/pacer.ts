import type { Limits } from "../protocol";

// The network bunches frames up, so spending the whole budget would overdraw it at the gateway.
const SHARE_OF_BUDGET = 0.8;

/** A token bucket that mirrors the gateway's, so that no frame of ours is dropped. */
export class Pacer {
  private readonly msPerFrame: number;
  private readonly headroomMs: number;
  private paidUntil = 0;

  constructor(limits: Limits) {
    this.msPerFrame = 1000 / (limits.messagesPerSecond * SHARE_OF_BUDGET);
    this.headroomMs = Math.max(0, limits.messageBurst * SHARE_OF_BUDGET - 1) * this.msPerFrame;
  }

  /** Book one frame, and say how many milliseconds it must wait. */
  book(now: number): number {
    const start = Math.max(this.paidUntil, now);
    this.paidUntil = start + this.msPerFrame;
    return Math.max(0, start - this.headroomMs - now);
  }
}
