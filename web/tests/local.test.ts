import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { classicAgainst } from "../src/games/naval/local";
import { LocalTransport } from "../src/local/transport";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function openGame({ saved = { events: [], rival: { value: null } }, ...settings } = {}) {
  const heard = [];
  const value = { aiSeed: null, aiMoveDelayMs: 600, aiDecisionBudgetMs: 250, ...settings };
  const keep = (events) => {
    saved.events = JSON.parse(JSON.stringify(events));
  };
  const listener = { events: (events) => heard.push(...events), connection() {}, clock() {} };
  const transport = new LocalTransport(
    classicAgainst("easy", saved.rival, { value }),
    saved.events,
    keep,
    listener,
  );
  async function send(command) {
    const verdict = await transport.send(command);
    vi.runAllTimers();
    return verdict;
  }
  async function exchange(...cells) {
    for (const cell of cells) {
      await send({ type: "FIRE", cells: [cell] });
      await send({ type: "REPORT", results: [{ outcome: "MISS" }] });
    }
  }
  const shots = () =>
    heard.filter(({ type, seat }) => type === "FIRED" && seat === "guest").map(({ cells }) => cells[0]);
  return { transport, heard, saved, send, exchange, shots };
}

async function started(settings = {}) {
  const game = openGame(settings);
  await game.send({ type: "READY" });
  return game;
}

test("a seed repeats the computer's shots, also across a reload, but not its fleet", async () => {
  const [first, second, other] = [
    await started({ aiSeed: 7 }),
    await started({ aiSeed: 7 }),
    await started({ aiSeed: 8 }),
  ];
  for (const game of [first, other]) await game.exchange("A1", "A2", "A3", "A4");
  await second.exchange("A1", "A2");
  second.transport.close();
  const resumed = openGame({ aiSeed: 7, saved: second.saved });
  await resumed.exchange("A3", "A4");
  expect(first.shots()).toHaveLength(4);
  expect(resumed.shots()).toEqual(first.shots());
  expect(other.shots()).not.toEqual(first.shots());
  expect(second.saved.rival.value.fleet).not.toEqual(first.saved.rival.value.fleet);
});

test("the computer answers at once and fires after its delay, unless the player has gone", async () => {
  const game = await started({ aiMoveDelayMs: 900 });
  await game.transport.send({ type: "FIRE", cells: ["A1"] });
  vi.advanceTimersByTime(899);
  expect(game.heard.at(-1).type).toBe("REPORTED");
  game.transport.close();
  vi.runAllTimers();
  expect(game.shots()).toEqual([]);

  const resumed = openGame({ aiMoveDelayMs: 900, saved: game.saved });
  vi.advanceTimersByTime(900);
  expect(resumed.shots()).toHaveLength(1);
});

test("a used cell and a move out of turn are refused and change nothing", async () => {
  const game = await started();
  await game.exchange("A1");
  const count = game.heard.length;
  expect(await game.send({ type: "FIRE", cells: ["A1"] })).toEqual({
    accepted: false,
    reason: "You have already fired at A1.",
  });
  expect((await game.send({ type: "READY" })).accepted).toBe(false);
  expect(game.heard.map(({ n }) => n)).toEqual(Array.from({ length: count }, (_, index) => index + 1));
});

test("the computer reveals at the end, and starts the rematch with a new fleet", async () => {
  const game = await started();
  const { fleet } = game.saved.rival.value;
  await game.exchange(...fleet.flatMap(({ cells }) => cells));
  expect(game.heard.slice(-2)).toMatchObject([
    { type: "FINISHED", winner: "host", reason: "sunk" },
    { type: "REVEALED", seat: "guest", fleet, honest: true },
  ]);
  await game.send({ type: "REMATCH" });
  await game.send({ type: "READY" });
  expect(game.saved.events.map(({ type }) => type).join(" ")).toBe(
    "OPENED JOINED JOINED STARTED READIED READIED FIRED",
  );
  expect(game.saved.rival.value.fleet).not.toEqual(fleet);
});
