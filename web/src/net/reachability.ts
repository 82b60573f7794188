/** Whether the server can be reached, as far as this page knows. */

import { signal } from "@preact/signals";

/** False only when the device knows that it has no network. */
export const isOnline = signal(navigator.onLine);

/** True while the latest request has had no answer from a gateway. */
export const isServerSilent = signal(false);

for (const change of ["online", "offline"]) {
  addEventListener(change, () => {
    isOnline.value = navigator.onLine;
    // What failed without a network says nothing of the server.
    if (navigator.onLine) isServerSilent.value = false;
  });
}
