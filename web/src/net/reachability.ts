/** Whether the server can be reached, as far as this page knows. */

import { computed, signal } from "@preact/signals";

const hasNetwork = signal(navigator.onLine);

/** True while the latest request has had no answer from a gateway. */
export const isServerSilent = signal(false);

/** True while the latest request was stopped by a proxy that wants a login. */
export const needsLogin = signal(false);

/** False once the server is silent and the device has no network. One on the same computer answers without any. */
export const isOnline = computed(() => hasNetwork.value || !isServerSilent.value);

for (const change of ["online", "offline"]) {
  addEventListener(change, () => {
    hasNetwork.value = navigator.onLine;
    // What failed without a network says nothing of the server.
    if (navigator.onLine) isServerSilent.value = false;
  });
}
