import { type Signal, signal } from "@preact/signals";
import type { ComponentChild } from "preact";
import { useEffect, useState } from "preact/hooks";
import { appUrl } from "../net/address";

/** A part of the app that is a script of its own. `vite.config.ts` has the page name each. */
interface Script<Exports> {
  fetch(): Promise<Exports>;
  exports: Signal<Exports | null>;
}

const script = <Exports,>(fetch: () => Promise<Exports>): Script<Exports> => ({
  fetch,
  exports: signal(null),
});

export const REVIEW = script(() => import("../review"));
export const TOURNAMENT = script(() => import("../tournament"));
export const NAVAL_FORM = script(() => import("../games/naval/setup/rules-form"));
export const QR_DRAWING = script(() => import("../room/qr-drawing"));

/** Whether the server's page has stopped naming this script. */
async function isOutdated(): Promise<boolean> {
  const page = await fetch(appUrl("."), { cache: "no-store" });
  return page.ok && !(await page.text()).includes(import.meta.url.replace(/.*\//, "/"));
}

/** A reload loses nothing: the address names the screen, and the seat is saved. */
async function load<Exports>(from: Script<Exports>): Promise<void> {
  // `recover.js` started the app under another address. The second script would start it again.
  if (import.meta.env.PROD && new URL(import.meta.url).search) return location.reload();
  try {
    from.exports.value = await from.fetch();
  } catch (error) {
    if (!(await isOutdated())) throw error;
    location.reload();
  }
}

export function useScript<Exports>(from: Script<Exports>) {
  const exports = from.exports.value;
  const [hasFailed, setHasFailed] = useState(false);
  useEffect(() => void (exports ?? load(from).catch(() => setHasFailed(true))), []);
  return { exports, hasFailed };
}

export interface LaterProps<Exports> {
  from: Script<Exports>;
  show(exports: Exports): ComponentChild;
}

/** Shows a part of a screen from a script, once that has come. `part` is what to call it if it does not. */
export function Later<Exports>({ from, part, show }: LaterProps<Exports> & { part: string }) {
  const { exports, hasFailed } = useScript(from);
  if (exports) return <>{show(exports)}</>;
  return hasFailed ? <p class="muted">{`${part} could not be fetched. Reload to try again.`}</p> : null;
}
