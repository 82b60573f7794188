/** The time as this page has counted it, which setting the device's clock does not change. */

let origin = clockLead();
let leadWhenHidden = origin;

/** Changes when the device's clock is set, and on most systems when the device sleeps. */
export function clockLead(): number {
  return Date.now() - performance.now();
}

/** In epoch milliseconds, as the device had them when the page was opened. */
export function steadyNow(): number {
  return origin + performance.now();
}

// `performance.now` may stand still in sleep, so a gap while the page was hidden counts as time that passed.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) origin += Math.max(0, clockLead() - leadWhenHidden);
  leadWhenHidden = clockLead();
});
