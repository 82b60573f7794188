/**
 * JSON values that outlive a reload. Where the browser refuses local storage, they are kept in the
 * tab's history entry instead, which survives a reload though not a closed tab.
 */

const PREFIX = "fleetfire.";
/** The values that local storage would not take. */
const refused = new Map<string, string>(Object.entries(history.state?.refused ?? {}));

/** Call after every navigation: each history entry needs its own copy. */
export function carryRefused(): void {
  if (refused.size > 0 || history.state?.refused) {
    history.replaceState({ refused: Object.fromEntries(refused) }, "");
  }
}

export function read(key: string): unknown {
  try {
    return JSON.parse(refused.get(key) ?? localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

export function write(key: string, value: unknown): void {
  const text = JSON.stringify(value);
  try {
    localStorage.setItem(PREFIX + key, text);
    refused.delete(key);
  } catch {
    refused.set(key, text);
  }
  carryRefused();
}

export function remove(key: string): void {
  refused.delete(key);
  carryRefused();
  try {
    localStorage.removeItem(PREFIX + key);
  } catch {
    // Storage is blocked, so it holds nothing to remove.
  }
}

export function keys(): string[] {
  let stored: string[] = [];
  try {
    stored = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    // Storage is blocked: only the refused values exist.
  }
  return [...new Set([...stored.map((key) => key.slice(PREFIX.length)), ...refused.keys()])];
}
