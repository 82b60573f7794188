/** The `Idempotency-Key` of each request for a seat, kept until its seat is, so that a lost answer can be asked for again. */

import { randomHex } from "../chance";
import * as storage from "../storage";

interface Pending {
  version: 1;
  key: string;
  /** What was asked for. A request for anything else must not be given this one's seat. */
  wish: string;
  until: number;
}

const PREFIX = "request.";

function pending(route: string): Pending | null {
  const stored = storage.read(PREFIX + route) as Partial<Pending> | null;
  const isUsable =
    stored?.version === 1 && typeof stored.key === "string" && Date.now() < (stored.until ?? 0);
  return isUsable ? (stored as Pending) : null;
}

export function isPending(route: string): boolean {
  return pending(route) !== null;
}

/** The key of an unanswered request with this wish, or else a new one. */
export function keyFor(route: string, keepMs: number, wish = ""): string {
  const earlier = pending(route);
  const key = earlier?.wish === wish ? earlier.key : randomHex(32);
  storage.write(PREFIX + route, { version: 1, key, wish, until: Date.now() + keepMs } satisfies Pending);
  return key;
}

/** A newer request on that route keeps its own key. */
export function forgetKey(route: string, key: string): void {
  if (pending(route)?.key === key) storage.remove(PREFIX + route);
}

export function forgetOldKeys(): void {
  for (const name of storage.keys()) {
    if (name.startsWith(PREFIX) && !isPending(name.slice(PREFIX.length))) storage.remove(name);
  }
}
