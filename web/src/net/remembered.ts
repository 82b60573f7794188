/** What the app asks of the gateway once for each page, and keeps for a start without it. */

import type { Signal } from "@preact/signals";
import * as storage from "../storage";
import { get } from "./api";
import { config } from "./config";

/** Fills `value` with the last answer from `api/v2/{name}`, and returns the way to ask again. */
export function remember<T>(name: string, value: Signal<T>, read: (answer: unknown) => T | null) {
  const saved = storage.read(name) as { version?: number; answer?: unknown } | null;
  value.value = (saved?.version === 1 ? read(saved.answer) : null) ?? value.peek();
  let asking: Promise<void> | null = null;

  async function ask(): Promise<void> {
    const answer = await get(name);
    const fresh = read(answer);
    if (!fresh) throw new Error(`The gateway gave no ${name}.`);
    value.value = fresh;
    storage.write(name, { version: 1, answer });
  }

  // A failure leaves the value as it was, and the next call tries again.
  return async (): Promise<void> => {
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
