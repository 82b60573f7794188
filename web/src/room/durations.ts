/** Lengths of time in words. */

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export function minutesAndSeconds(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** In the largest unit of which there are two. It rounds down, so as never to promise too much. */
export function duration(ms: number): string {
  const units = { days: DAY_MS, hours: HOUR_MS, minutes: MINUTE_MS };
  const [unit, size] = Object.entries(units).find(([, size]) => ms >= 2 * size) ?? ["seconds", 1000];
  return ms === 1000 ? "1 second" : `${Math.floor(ms / size)} ${unit}`;
}

export function timeLeft(ms: number): string {
  return ms <= HOUR_MS ? minutesAndSeconds(ms) : duration(ms);
}
