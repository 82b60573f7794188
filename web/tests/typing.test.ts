import { expect, test } from "vitest";
import { findRoomCode } from "../src/protocol/room-code";
import { cleanText } from "../src/protocol/text";

test.each([
  " abc234 ",
  "ABC-234",
  "abc 234",
  "https://example.org/games/join/ABC234?from=chat",
  "Play me! http://10.0.0.2:8080/join/abc234.",
  "http://localhost:8080/room/ABC234/host",
])("finds the room code in %j", (typed) => {
  expect(findRoomCode(typed)).toBe("ABC234");
});

test.each(["", "ABC23", "ABC230", "https://example.org/join/ABC2345"])("finds none in %j", (typed) => {
  expect(findRoomCode(typed)).toBeNull();
});

test("text loses what the server refuses, and keeps joined emoji", () => {
  expect(cleanText(" a\u202eb\u0000\nc\ud83d 👩\u200d🚀 ")).toBe("ab c 👩\u200d🚀");
});
