import { signal } from "@preact/signals";
import type { ComponentChild } from "preact";
import { useEffect, useState } from "preact/hooks";
import { appUrl } from "../net/address";
import { ErrorPage, Page, RELOAD } from "./page";

type Review = typeof import("../review");

const review = signal<Review | null>(null);

/** Whether the server's page has stopped naming this script. */
async function isOutdated(): Promise<boolean> {
  const page = await fetch(appUrl("."), { cache: "no-store" });
  return page.ok && !(await page.text()).includes(import.meta.url.replace(/.*\//, "/"));
}

/** A reload loses nothing: the address names the screen, and the seat is saved. */
async function load(): Promise<void> {
  // `recover.js` started the app under another address. The second script would start it again.
  if (import.meta.env.PROD && new URL(import.meta.url).search) return location.reload();
  try {
    review.value = await import("../review");
  } catch (error) {
    if (!(await isOutdated())) throw error;
    location.reload();
  }
}

/** Shows something from `review.ts`, once that has come. */
export function Later({ show }: { show(review: Review): ComponentChild }) {
  const [hasFailed, setHasFailed] = useState(false);
  useEffect(() => void (review.value ?? load().catch(() => setHasFailed(true))), []);
  if (review.value) return <>{show(review.value)}</>;
  if (!hasFailed) return <Page title="Loading…" />;
  return (
    <ErrorPage title="Not loaded" remedy={RELOAD}>
      This part of the app could not be fetched. Check your connection. Your games are safe.
    </ErrorPage>
  );
}
