import { expect, test } from "vitest";
import { isLoopback, publicLink } from "../src/net/address";
import { disconnectionFor, retryDelayMs } from "../src/net/close-codes";
import { Outbox } from "../src/net/outbox";
import { Pacer } from "../src/net/pacer";

const LAN = "http://192.168.1.5:8080";

test.each([
  [{ publicUrl: "https://example.org/play/", lanUrl: LAN }, "http://localhost/", "https://example.org/play"],
  [{ lanUrl: LAN }, "http://127.0.0.1:8080/", LAN],
  [{ lanUrl: LAN }, "http://games.example/sub/", "http://games.example/sub"],
  [{ publicUrl: null, lanUrl: null }, "http://localhost:8080/", "http://localhost:8080"],
])("the join link for %j on %s", (server, page, base) => {
  expect(publicLink("join/ABC234", server, page)).toBe(`${base}/join/ABC234`);
});

test("loopback addresses are told from others", () => {
  const local = ["localhost", "app.localhost", "127.8.0.1", "[::1]", "0.0.0.0"];
  const hosts = [...local, "10.0.0.1", "localhost.example", "127.0.0.1.example"];
  expect(hosts.filter((host) => isLoopback(`http://${host}:8080/`))).toEqual(local);
});

test("the pacer never overdraws the gateway's budget, and lets a burst through at once", () => {
  const pacer = new Pacer({ messagesPerSecond: 10, messageBurst: 20 });
  const waits = Array.from({ length: 100 }, () => pacer.book(5000));
  expect(waits[15]).toBe(0);
  expect(waits.every((waitMs, sentBefore) => sentBefore < 20 + waitMs / 100)).toBe(true);
  expect(pacer.book(60_000)).toBe(0);
});

test("only passing faults are retried", () => {
  const codes = [1001, 1002, 1006, 1011, 1012, 1013, 4004, 4029, 4401, 4409];
  expect(codes.filter((code) => !disconnectionFor(code))).toEqual([1001, 1006, 1011, 1012, 1013, 4029]);
});

test("back-off doubles to a ceiling, with jitter", () => {
  expect([0, 1, 2, 2000].map((failures) => retryDelayMs(1006, failures, () => 0))).toEqual([
    125, 250, 500, 2000,
  ]);
  expect(retryDelayMs(1006, 0, () => 0.8)).toBe(225);
  expect(retryDelayMs(1012, 0, () => 0)).toBe(0);
});

function outboxAfter(lastId) {
  const written = [];
  const outbox = new Outbox(
    ({ type, id }) => written.push(`${type} ${id}`),
    () => {},
  );
  if (lastId !== null) outbox.resume(lastId);
  return { outbox, written };
}

test("one command is in flight at a time", async () => {
  const { outbox, written } = outboxAfter(7);
  const first = outbox.add({ type: "RESIGN" });
  outbox.add({ type: "LEAVE" });
  expect(written).toEqual(["RESIGN 8"]);
  outbox.answer(8, { accepted: false, reason: "Not now." });
  expect(await first).toEqual({ accepted: false, reason: "Not now." });
  expect(written).toEqual(["RESIGN 8", "LEAVE 9"]);
});

test("after a reconnect, a command is sent again only if the room never took it", async () => {
  const { outbox, written } = outboxAfter(7);
  const verdict = outbox.add({ type: "RESIGN" });
  outbox.resume(7);
  outbox.resume(8);
  expect(written).toEqual(["RESIGN 8", "RESIGN 8"]);
  expect(await verdict).toEqual({ accepted: true });
});

test.each([
  ["never reached the room", 7, ["RESIGN 8", "CHAT 9"], true],
  ["reached it", 8, ["CHAT 9"], true],
  ["was overtaken from another device", 9, [], false],
])("an earlier page's command that %s", async (_, lastId, sent, accepted) => {
  const { outbox, written } = outboxAfter(null);
  const verdict = outbox.add({ type: "RESIGN" }, 8);
  outbox.add({ type: "CHAT", text: "Well played." });
  // Before the welcome, a connection drops what it is given.
  written.length = 0;
  outbox.resume(lastId);
  outbox.answer(8, { accepted: true });
  expect([written, (await verdict).accepted]).toEqual([sent, accepted]);
});

test("after a restore, moves are dropped and chat goes out under a new id", async () => {
  const { outbox, written } = outboxAfter(7);
  const move = outbox.add({ type: "RESIGN" });
  outbox.add({ type: "CHAT", text: "Hello?" });
  outbox.dropMoves("Lost.");
  outbox.resume(3);
  expect(await move).toEqual({ accepted: false, reason: "Lost." });
  expect(written).toEqual(["RESIGN 8", "CHAT 9"]);
});
