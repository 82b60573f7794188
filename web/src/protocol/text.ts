export const MAX_CHAT_UNITS = 200;
export const MAX_NAME_UNITS = 32;

// With the `u` flag, the surrogate class matches only halves that lack their partner.
const FORBIDDEN = /[\p{Cc}\p{Cs}\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/gu;

/** Text as the server accepts it. Limits count UTF-16 units, which is what `length` gives. */
export function cleanText(typed: string): string {
  return typed
    .replace(/[\t\r\n]+/g, " ")
    .replace(FORBIDDEN, "")
    .trim();
}
