import { appUrl } from "./net/address";

/** Lets the app open without a network. Plain http has no service workers, and blocked storage forbids them. */
export async function install(): Promise<void> {
  // Tells public/recover.js that this script has arrived.
  document.documentElement.toggleAttribute("data-started", true);
  if (import.meta.env.DEV) return;
  try {
    await navigator.serviceWorker.register(appUrl("sw.js"));
  } catch {
    // All else works without it.
  }
}
