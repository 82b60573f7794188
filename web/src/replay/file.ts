/** Reads the replay format of docs/reference/formats.md, however an editor or a shell has saved it since. */

import { boardOf } from "../games/board";
import { familyOf } from "../games/known-rules";
import { Problem } from "../net/problem";
import type { GameEvent } from "../protocol";
import { isObject } from "../protocol/checks";
import { fieldChecker } from "./event-checks";

const FORMAT = 1;
// A room takes no rematch after 10,000 events, and its last round adds fewer than as many again.
const MAX_EVENTS = 20_000;
// Room for that many events in UTF-16.
const MAX_MEGABYTES = 16;

function refusal(sentence: string): Problem {
  return new Problem("bad-replay", sentence);
}

export async function readText(file: Blob, megabytes = MAX_MEGABYTES): Promise<string> {
  if (file.size > megabytes * 2 ** 20) {
    throw refusal(`This file is over ${megabytes} MB, which is larger than any that Fleetfire writes.`);
  }
  const bytes = await file.arrayBuffer().catch(() => {
    throw refusal("This file cannot be read.");
  });
  return decode(new Uint8Array(bytes));
}

function decode(bytes: Uint8Array): string {
  const [first, second] = bytes;
  // A replay starts with an ASCII character, so UTF-16 shows even without its byte-order mark.
  if (first === 0xff || second === 0) return new TextDecoder("utf-16le").decode(bytes);
  if (first === 0xfe || first === 0) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

export function parseReplay(text: string): GameEvent[] {
  const events: GameEvent[] = [];
  let badField = fieldChecker();
  let [mostGusts, gusts] = [0, 0];
  for (const [number, line] of filledLines(text)) {
    const event = parseLine(line);
    const complaint = events.length === 0 ? faultAsFirst(event, line) : faultAsNext(event, events.length + 1);
    if (complaint || !event) throw refusal(`Line ${number} ${complaint}`);
    const field = badField(event);
    if (field) throw refusal(`Line ${number} is damaged: its "${field}" is missing or impossible.`);
    const checked = event as unknown as GameEvent;
    if (checked.type === "OPENED") badField = fieldChecker(boardOf(checked.rules));
    if (checked.type === "OPENED" && "wind" in checked.rules) mostGusts = checked.rules.wind?.gusts ?? 0;
    if (checked.type === "STARTED") gusts = 0;
    if (checked.type === "GUST" && ++gusts > mostGusts)
      throw refusal(`Line ${number} is a gust more than the rules have.`);
    events.push(checked);
  }
  if (events.length === 0) throw refusal("This file is empty.");
  return events;
}

/** Lines with their numbers. Nothing is split ahead, so a foreign file is refused at its first line. */
function* filledLines(text: string): Generator<[number, string]> {
  let [number, position] = [1, 0];
  for (const match of text.matchAll(/\S[^\r\n]*/g)) {
    for (; position < match.index; position++) {
      if (text[position] === "\n" || (text[position] === "\r" && text[position + 1] !== "\n")) number++;
    }
    position += match[0].length;
    // Some Windows tools end a file with Ctrl-Z.
    if (match[0] !== "\x1a") yield [number, match[0].trimEnd()];
  }
}

/** Null if it is no JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function parseLine(line: string): Record<string, unknown> | null {
  const value = parseJson(line);
  return isObject(value) && typeof value.type === "string" ? value : null;
}

const CUT = "is cut short or damaged. Download the replay again, or delete that line and the rest.";

function faultAsFirst(event: Record<string, unknown> | null, line: string): string | null {
  if (!event && line.startsWith("{") && line.includes('"OPENED"')) return "is cut short or damaged.";
  if (event?.type !== "OPENED" || typeof event.format !== "number") {
    return "is not the start of a Fleetfire replay, which has one event on each line and begins with OPENED.";
  }
  if (event.format > FORMAT) {
    return `says that this replay has format ${event.format}. This page reads format ${FORMAT}: open it in a newer Fleetfire.`;
  }
  if (isObject(event.rules) && !familyOf(event)) {
    return "has rules that this page does not know. Reload, or open it in a newer Fleetfire.";
  }
  return null;
}

function faultAsNext(event: Record<string, unknown> | null, expected: number): string | null {
  if (!event) return CUT;
  if (event.type === "OPENED") return "starts a second replay. Keep each in a file of its own.";
  if (event.n !== expected)
    return `should be event ${expected}: a line is missing, repeated or out of order.`;
  return expected > MAX_EVENTS ? `is past the ${MAX_EVENTS} events that a replay can have.` : null;
}
