import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { scoresIn, trendsIn } from "../src/history/figures";
import { historyText, readHistoryFile } from "../src/history/file";
import { lastRoundIn, recordOf } from "../src/history/recording";
import { parseReplay } from "../src/replay/file";

// The games bring their screens, which look at the page as they load.
vi.hoisted(() => {
  const addEventListener = () => {};
  const page = { history: {}, navigator: {}, addEventListener, document: { addEventListener } };
  for (const [name, value] of Object.entries(page)) vi.stubGlobal(name, value);
});

const TEXT = readFileSync(new URL("../../tests/formats/saved/0.1/replay.jsonl", import.meta.url), "utf8");
const EVENTS = parseReplay(TEXT);
const ROUND = lastRoundIn(EVENTS);
const RESULT = ROUND.find(({ type }) => type === "FINISHED");
const RECORD = recordOf(ROUND, RESULT.winner, null);
const EXPORTED = historyText([RECORD[1]]);

const read = (content) => readHistoryFile(new Blob([content]));

test("a round is kept as a replay of its own, with no chat", () => {
  const types = parseReplay(RECORD[1].replay).map(({ type }) => type);
  expect(types.filter((type) => ["STARTED", "FINISHED", "CHATTED"].includes(type))).toEqual([
    "STARTED",
    "FINISHED",
  ]);
  expect(RECORD[0]).toMatchObject({ outcome: "won", at: RESULT.at, hits: 2, sankAll: true });
});

test("a round without a result is not kept", () => {
  expect(recordOf(ROUND.slice(0, RESULT.n - 1), "host", null)).toBeNull();
});

test("of the saved fleets, only that round's is kept", () => {
  const { seat, salt, fleet } = ROUND.find(({ type }) => type === "REVEALED");
  const played = { round: 2, salt, fleet };
  const saved = { round: 3, salt: "of the round in play", fleet, earlier: [played] };
  expect(recordOf(ROUND, seat, saved)[1].secret).toEqual(played);
});

test.each([
  ["as it was written", EXPORTED],
  ["with a byte-order mark", `\ufeff${EXPORTED}`],
  ["in UTF-16", Buffer.from(`\ufeff${EXPORTED}`, "utf16le")],
  ["laid out by an editor", JSON.stringify(JSON.parse(EXPORTED), null, 2).replaceAll("\n", "\r\n")],
])("an export opens %s", async (_, content) => {
  expect(await read(content)).toEqual([RECORD]);
});

test.each([
  ["cut short", EXPORTED.slice(0, -30)],
  ["This is a replay", TEXT],
  ["not a history", "name,score\n"],
  ["not a history", ""],
  ["needs a newer Fleetfire", EXPORTED.replace('"version":1', '"version":2')],
  ["list of games is damaged", historyText([{ seat: "captain", replay: "" }])],
  ["more than 1000", historyText(Array(1001).fill({ seat: "host", replay: "" }))],
  ["Game 2: Line 1 is not the start", historyText([RECORD[1], { seat: "host", replay: "hello" }])],
])("an import is refused whole: %s", async (reason, content) => {
  await expect(read(content)).rejects.toThrow(reason);
});

test("the record is kept by name, whatever its case, and a person is never taken for a level", () => {
  const games = [
    { opponent: "Gull", isComputer: false, outcome: "won" },
    { opponent: "gull", isComputer: false, outcome: "lost" },
    { opponent: "Gull", isComputer: true, outcome: "undecided" },
    { opponent: "Two at this screen", isComputer: false, outcome: "played" },
  ];
  expect(scoresIn(games)).toEqual([
    { opponent: "Gull", isComputer: false, won: 1, lost: 1, undecided: 0 },
    { opponent: "Gull", isComputer: true, won: 0, lost: 0, undecided: 1 },
  ]);
});

test("a win by resignation counts for accuracy, but not for shots to win", () => {
  const games = [
    { shots: 2, hits: 1, sankAll: false },
    { shots: 0, hits: 0, sankAll: false },
    { shots: 68, hits: 17, sankAll: true },
  ];
  expect(trendsIn(games)).toEqual({ accuracy: [25, 50], shotsToWin: [68] });
});
