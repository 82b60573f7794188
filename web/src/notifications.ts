/** Tells of a turn while the page is hidden. Off until the player asks. */

import { effect, signal } from "@preact/signals";
import * as storage from "./storage";
import { isVisible } from "./visibility";

/** Phones show a notification only through a service worker, which plain http does not have. */
export const canNotify = "Notification" in window && "serviceWorker" in navigator;

export const isNotifying = signal(
  canNotify && storage.read("notify") === true && Notification.permission === "granted",
);

/** Whether the browser allows what was asked. */
export async function setNotifying(isWanted: boolean): Promise<boolean> {
  isNotifying.value = isWanted;
  if (isWanted) isNotifying.value = (await Notification.requestPermission()) === "granted";
  storage.write("notify", isNotifying.value);
  return isNotifying.value === isWanted;
}

/** A game has one notification at most, however many tabs know of its turn. */
export function notifyOfTurn(path: string, opponent: string): void {
  if (!isNotifying.peek() || isVisible.peek()) return;
  const options = { body: `Your game with ${opponent} is waiting.`, tag: path, icon: "icon-192.png" };
  // The permission may have been withdrawn since the page was opened.
  navigator.serviceWorker.ready
    .then((worker) => worker.showNotification("Your turn", options))
    .catch(() => {});
}

effect(() => {
  if (!isVisible.value || !isNotifying.value) return;
  void navigator.serviceWorker.ready.then(async (worker) => {
    for (const notification of await worker.getNotifications()) notification.close();
  });
});
