/** A saved game belongs to the tab that opened it last. Any other has an older copy, and must not write it. */

import { randomHex } from "./chance";
import * as storage from "./storage";

/** This page's own, by key. A page gets no `storage` event for what it writes itself. */
const claims = new Map<string, Claim<object>>();

export class Claim<Saved extends object> {
  private readonly holder = randomHex(16);
  private readonly listening = new AbortController();
  private isLost = false;

  /** Stores `saved` as this tab's. `onLost` is called once, when another turns out to have taken it. */
  constructor(
    private readonly key: string,
    private saved: Saved,
    private readonly onLost: () => void,
  ) {
    storage.write(key, { ...saved, holder: this.holder });
    claims.get(key)?.isHeld();
    claims.set(key, this);
    // A page that was frozen, or kept for the Back button, may have missed the `storage` event.
    for (const type of ["storage", "visibilitychange", "pageshow"]) {
      addEventListener(type, () => this.isHeld(), { capture: true, signal: this.listening.signal });
    }
  }

  /** Looks afresh. A record that has been cleared away is still ours: this tab has the only copy. */
  isHeld(): boolean {
    const stored = storage.read(this.key) as { holder?: string } | null;
    if (stored && stored.holder !== this.holder && !this.isLost) {
      this.isLost = true;
      this.release();
      this.onLost();
    }
    return !this.isLost;
  }

  update(fields: Partial<Saved>): void {
    if (!this.isHeld()) return;
    this.saved = { ...((storage.read(this.key) as Saved | null) ?? this.saved), ...fields };
    storage.write(this.key, { ...this.saved, holder: this.holder });
  }

  remove(): void {
    if (this.isHeld()) storage.remove(this.key);
  }

  /** Stops watching for another tab. */
  release(): void {
    this.listening.abort();
    if (claims.get(this.key) === this) claims.delete(this.key);
  }
}
