import { type Signal, signal } from "@preact/signals";
import type { ComponentChild } from "preact";
import { useEffect, useState } from "preact/hooks";
import { appUrl } from "../net/address";
import { ErrorPage, Page, RELOAD } from "./page";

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

/** Shows something from a script, once that has come. */
export function Later<Exports>({
  from,
  part,
  show,
}: {
  from: Script<Exports>;
  /** What it is called, if it is only a part of a screen. */
  part?: string;
  show(exports: Exports): ComponentChild;
}) {
  const exports = from.exports.value;
  const [hasFailed, setHasFailed] = useState(false);
  useEffect(() => void (exports ?? load(from).catch(() => setHasFailed(true))), []);
  if (exports) return <>{show(exports)}</>;
  if (part)
    return hasFailed ? <p class="muted">{`${part} could not be fetched. Reload to try again.`}</p> : null;
  if (!hasFailed) return <Page title="Loading…" />;
  return (
    <ErrorPage title="Not loaded" remedy={RELOAD}>
      This part of the app could not be fetched. Check your connection. Your games are safe.
    </ErrorPage>
  );
}
