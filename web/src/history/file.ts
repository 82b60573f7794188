/** The history as one file, in the format of docs/reference/formats.md. */

import { Problem } from "../net/problem";
import type { Seat } from "../protocol";
import { isObject, list, object, oneOf } from "../protocol/checks";
import { parseJson, parseReplay, readText } from "../replay/file";
import { recordOf } from "./recording";
import { type KeptRound, MOST_GAMES, MOST_MEGABYTES, type PastGame } from "./store";

const FORMAT = "fleetfire-history";
const VERSION = 1;
// Escaping adds a fifth, and an editor may have saved it in UTF-16.
const MOST_FILE_MEGABYTES = 3 * MOST_MEGABYTES;

const isRound = object({ seat: oneOf("host", "guest", null), replay: (text) => typeof text === "string" });

const refusal = (sentence: string) => new Problem("bad-history", sentence);

export function historyText(games: readonly KeptRound[]): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, games })}\n`;
}

/** All of its games, or a refusal. */
export async function readHistoryFile(file: Blob): Promise<[PastGame, KeptRound][]> {
  const text = await readText(file, MOST_FILE_MEGABYTES);
  const history = parseJson(text);
  if (!isObject(history) || history.format !== FORMAT) {
    if (text.includes(FORMAT)) throw refusal("This file is cut short or damaged. Export the history again.");
    if (text.includes('"OPENED"')) throw refusal("This is a replay. Choose “Open a replay” in the menu.");
    throw refusal("This file is not a history that Fleetfire exported.");
  }
  if (history.version !== VERSION) throw refusal("This history needs a newer Fleetfire.");
  if (!list(isRound, 0, MOST_GAMES)(history.games)) {
    throw refusal(`Its list of games is damaged, or holds more than ${MOST_GAMES}.`);
  }
  return (history.games as KeptRound[]).map(({ replay, seat, secret }, index) => {
    try {
      return wholeRecord(replay, seat, secret);
    } catch (error) {
      throw refusal(`Game ${index + 1}: ${error instanceof Problem ? error.message : "It is damaged."}`);
    }
  });
}

function wholeRecord(replay: string, seat: Seat | null, secret: unknown): [PastGame, KeptRound] {
  const record = recordOf(parseReplay(replay), seat, secret);
  if (!record) throw refusal("It was not played to a result.");
  return record;
}
