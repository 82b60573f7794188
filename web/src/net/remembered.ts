/** What the app asks of the gateway once for each page, and keeps for a start without it. */

import { type Signal, signal } from "@preact/signals";
import * as storage from "../storage";
import { appUrl } from "./address";
import { config } from "./config";

/** False only when the device knows that it has no network. */
export const isOnline = signal(navigator.onLine);
for (const change of ["online", "offline"]) {
  addEventListener(change, () => {
    isOnline.value = navigator.onLine;
  });
}

/** Fills `value` with the last answer from `api/v2/{name}`, and returns the way to ask again. */
export function remember<T>(name: string, value: Signal<T>, read: (answer: unknown) => T | null) {
  const saved = storage.read(name) as { version?: number; answer?: unknown } | null;
  value.value = (saved?.version === 1 ? read(saved.answer) : null) ?? value.peek();
  let asking: Promise<void> | null = null;

  async function ask(): Promise<void> {
    const signal = AbortSignal.timeout(config.peek().httpTimeoutSeconds * 1000);
    const response = await fetch(appUrl(`api/v2/${name}`), { signal });
    const answer = await response.json();
    const fresh = response.ok ? read(answer) : null;
    if (!fresh) throw new Error(`The gateway gave no ${name}.`);
    value.value = fresh;
    storage.write(name, { version: 1, answer });
  }

  // A failure leaves the value as it was, and the next call tries again.
  return async (): Promise<void> => {
    if (!navigator.onLine) return;
    asking ??= ask().catch(() => {
      asking = null;
    });
    await asking;
  };
}

export const loadConfig = remember("config", config, (answer) =>
  answer && typeof answer === "object" && "version" in answer
    ? { ...config.peek(), ...(answer as object) }
    : null,
);
