import { expect, test } from "vitest";
import { commitment } from "../src/games/naval/logic/fleet";
import { duty } from "../src/games/naval/logic/secret";
import { headline, resultSentence } from "../src/room/wording";
import { foldRoom } from "../src/table/room";
import { rulesWith } from "./rules";

const RULES = rulesWith([2]);
const SECRET = { round: 1, salt: "0".repeat(32), fleet: [{ ship: "SHIP_1", cells: ["A1", "A2"] }] };
const SHOT = { type: "FIRED", seat: "guest", cells: ["A2"], next: { action: "REPORT", seats: ["host"] } };
const LOSS = { type: "FINISHED", winner: "guest", reason: "resigned" };

function roomAfter(events, options = {}) {
  return [
    { type: "OPENED", rules: RULES, ...options },
    { type: "JOINED", seat: "host", name: null, bot: false },
    { type: "STARTED", round: 1, first: "host" },
    { type: "JOINED", seat: "guest", name: "Gull", bot: false },
    { type: "READIED", seat: "host", commitment: commitment(SECRET.salt, SECRET.fleet) },
    ...events,
  ]
    .map((event, index) => ({ n: index + 1, at: 0, next: null, ...event }))
    .reduce(foldRoom, null);
}

test("an unknown event still says what comes next", () => {
  const room = roomAfter([{ type: "NOVELTY", next: { action: "FIRE", seats: ["guest"] } }]);
  expect(["host", "guest", null].map((viewer) => headline(room, viewer))).toEqual([
    "Gull is aiming",
    "Your turn",
    "Gull is aiming",
  ]);
});

test("a result reads from each side", () => {
  const room = roomAfter([LOSS]);
  expect(resultSentence(room, room.round.result, "host")).toBe("You resigned.");
  expect(resultSentence(room, room.round.result, "guest")).toBe("Host resigned.");
});

test("a new round keeps the chat and nothing of the last game", () => {
  const chat = { type: "CHATTED", seat: "host", text: "Again?" };
  const room = roomAfter([
    LOSS,
    chat,
    { type: "REMATCH_OFFERED", seat: "host" },
    { type: "STARTED", round: 2 },
  ]);
  expect(room.round).toEqual({ number: 2, events: [], result: null, rematchOffers: [] });
  expect(room.chat).toMatchObject([chat]);
});

test("a shot is answered from the committed fleet and from no other", () => {
  const room = roomAfter([SHOT]);
  const other = { ...SECRET, fleet: [{ ship: "SHIP_1", cells: ["B1", "B2"] }] };
  expect(duty(RULES, room, "host", SECRET)).toEqual({ type: "REPORT", results: [{ outcome: "HIT" }] });
  expect(duty(RULES, room, "host", other)).toBeNull();
});

test("a fleet is revealed only in a verified room", () => {
  const asked = { type: "CLAIMED", next: { action: "REVEAL", seats: ["host"] } };
  for (const event of [asked, LOSS]) {
    expect(duty(RULES, roomAfter([event]), "host", SECRET)).toBeNull();
    expect(duty(RULES, roomAfter([event], { verified: true }), "host", SECRET)?.type).toBe("REVEAL");
  }
});
