import { signal } from "@preact/signals";

/** False while the page is in a background tab, or the phone is on to something else. */
export const isVisible = signal(!document.hidden);

document.addEventListener("visibilitychange", () => {
  isVisible.value = !document.hidden;
});
