import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseReplay, readText } from "../src/replay/file";
import { placeOf, roomAt, stepsOf } from "../src/replay/steps";

const TEXT = readFileSync(new URL("../../tests/formats/saved/0.1/replay.jsonl", import.meta.url), "utf8");
const LINES = TEXT.trim().split("\n");
const EVENTS = LINES.map((line) => JSON.parse(line));

const read = (content) => readText(new Blob([content])).then(parseReplay);
const utf16 = (text) => Buffer.from(text, "utf16le");

test.each([
  ["as written", TEXT],
  ["CRLF", TEXT.replaceAll("\n", "\r\n")],
  ["CR", TEXT.replaceAll("\n", "\r")],
  ["a byte-order mark", `\ufeff${TEXT}`],
  ["blank lines and stray spaces", `\n \n${TEXT.replaceAll("\n", " \t\n\n  ")}`],
  ["no last newline", TEXT.trim()],
  ["Ctrl-Z", `${TEXT}\x1a`],
  ["UTF-16LE", utf16(`\ufeff${TEXT}`)],
  ["UTF-16BE", utf16(`\ufeff${TEXT}`).swap16()],
  ["UTF-16 without a mark", utf16(TEXT)],
])("a replay opens with %s", async (_, content) => {
  expect(await read(content)).toEqual(EVENTS);
});

test("a name survives a Windows code page, and a line separator in it ends no line", async () => {
  expect((await read(Buffer.from(TEXT.replace("AI (easy)", "Zoë"), "latin1")))[2].name).toBe("Zoë");
  expect((await read(TEXT.replace("AI (easy)", "a\u2028b")))[2].name).toBe("a\u2028b");
});

test("unknown fields and events are kept for those who know them", () => {
  const novelty = { type: "constructor", n: LINES.length + 1, at: 0, next: null, colour: "red" };
  expect(parseReplay(TEXT + JSON.stringify(novelty)).at(-1)).toEqual(novelty);
});

test.each([
  ["This file is empty.", " \r\n"],
  ["Line 1 is not the start of a Fleetfire replay", "name,score\nGull,3\n"],
  ["Line 1 is not the start of a Fleetfire replay", JSON.stringify(EVENTS)],
  ["Line 3 is not the start of a Fleetfire replay", `\r\n\r\n${LINES[1]}`],
  ["Line 1 is cut short", TEXT.slice(0, 100)],
  [`Line ${2 * LINES.length - 1} is cut short`, TEXT.replaceAll("\n", "\r\n\r\n").slice(0, -20)],
  ["Line 1 says that this replay has format 2", TEXT.replace('"format":1', '"format":2')],
  ["Line 1 has rules that this page does not know", TEXT.replace('"size":5', '"size":5,"novelty":true')],
  ["Line 1 has rules that this page does not know", TEXT.replace('"size":5', '"pits":6')],
  ["Line 8 should be event 8", LINES.toSpliced(7, 1).join("\n")],
  [`Line ${LINES.length + 1} starts a second replay`, TEXT + TEXT],
  ['Line 1 is damaged: its "rules"', TEXT.replace('"size":5', '"size":1000000')],
  ['Line 7 is damaged: its "cells"', TEXT.replace(/"cells":\[".."\]/g, '"cells":["B6"]')],
  ['Line 2 is damaged: its "seat"', TEXT.replace('"seat":"host"', '"seat":"__proto__"')],
])("%s", async (sentence, content) => {
  await expect(read(content)).rejects.toThrow(sentence);
});

test("a huge file is refused unread, and so are too many events", async () => {
  await expect(readText({ size: 2 ** 30 })).rejects.toThrow("over 16 MB");
  const filler = Array.from({ length: 20_000 }, (_, index) => `{"type":"EXTENDED","n":${index + 2},"at":0}`);
  expect(() => parseReplay([LINES[0], ...filler].join("\n"))).toThrow("Line 20001 is past the 20000 events");
});

test("each step is one answered shot, and a round's last holds its result", () => {
  const rooms = stepsOf(EVENTS).map((step) => [step, roomAt(EVENTS, step).round]);
  for (const [step, round] of rooms) {
    const count = (kind) => round.events.filter(({ type }) => type === kind).length;
    expect([round.number, count("FIRED"), count("REPORTED"), count("REVEALED")]).toEqual([
      step.round,
      step.move,
      step.move,
      2,
    ]);
  }
  const finished = rooms.filter(([, round]) => round.result).map(([step]) => [step.round, step.move]);
  const games = TEXT.split('"STARTED"').slice(1);
  expect(finished).toEqual(games.map((game, index) => [index + 1, game.match(/"REPORTED"/g).length]));
});

test("a resignation is a step after the last move", () => {
  const events = [...EVENTS.slice(0, 8), { type: "RESIGNED", next: null }, { type: "FINISHED", next: null }];
  expect(stepsOf(events).map(({ move, length }) => [move, length])).toEqual([
    [0, 6],
    [1, 8],
    [1, 10],
  ]);
  const places = stepsOf(events).map((_, index, steps) => placeOf(steps, index));
  expect(places).toEqual(["Move 0 of 1", "Move 1 of 1", "Result"]);
});
