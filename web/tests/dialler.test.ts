import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Dialler } from "../src/net/dialler";
import { unreachable } from "../src/net/problem";

const server = vi.hoisted(() => ({ isUp: false }));
vi.mock("../src/net/api", () => ({
  get: () => (server.isUp ? Promise.resolve({}) : Promise.reject(unreachable())),
}));

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("window", globalThis);
  server.isUp = false;
});
afterEach(() => void vi.clearAllTimers());

/** Its socket has just broken. Later ones fail their handshakes unless `opens` says otherwise. */
function afterABreak(opens) {
  const seen = { handshakes: 0, isBack: false, sentences: [] };
  const dial = () => {
    seen.handshakes++;
    if (opens()) seen.isBack = true;
    else dialler.failed(1006, false);
  };
  const dialler = new Dialler(dial, (sentence) => seen.sentences.push(sentence));
  dialler.failed(1006, true);
  return { dialler, seen };
}

test("an outage of any length costs one failed handshake, and is not blamed on WebSockets", async () => {
  const { seen } = afterABreak(() => server.isUp);
  await vi.advanceTimersByTimeAsync(600_000);
  server.isUp = true;
  await vi.advanceTimersByTimeAsync(4000);
  expect(seen).toMatchObject({ handshakes: 2, isBack: true });
  expect(new Set(seen.sentences)).toEqual(new Set(["The connection was lost."]));
});

test("WebSockets are blamed only while HTTP gets through", async () => {
  server.isUp = true;
  const { seen } = afterABreak(() => false);
  await vi.advanceTimersByTimeAsync(4000);
  expect(seen.sentences.at(-1)).toContain("WebSockets");
  server.isUp = false;
  await vi.advanceTimersByTimeAsync(4000);
  expect(seen.sentences.at(-1)).toBe("The connection was lost.");
});

test("two questions at once lead to one socket, and a stopped one to none", async () => {
  const { dialler, seen } = afterABreak(() => server.isUp);
  await vi.advanceTimersByTimeAsync(1000);
  server.isUp = true;
  const stopped = dialler.tryNow();
  dialler.stop();
  await stopped;
  expect(seen.handshakes).toBe(1);
  await Promise.all([dialler.tryNow(), dialler.tryNow()]);
  expect(seen.handshakes).toBe(2);
});
