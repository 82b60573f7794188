import { expect, test } from "vitest";
import { commitment } from "../src/games/naval/logic/fleet";
import { automaticMove } from "../src/games/naval/logic/secret";
import { soundFor } from "../src/room/sound-choice";
import { closedSentence, headline, resultOf, resultSentence } from "../src/room/wording";
import { absenceOf } from "../src/table/limits";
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

test("an unknown action is waited for", () => {
  const room = roomAfter([{ type: "NOVELTY", next: { action: "TRADE", seats: ["guest"] } }]);
  expect(headline(room, "host")).toBe("One moment…");
});

test("a result reads from each side", () => {
  const room = roomAfter([LOSS]);
  expect(resultSentence(room, room.round.result, "host")).toBe("You resigned.");
  expect(resultSentence(room, room.round.result, "guest")).toBe("Host resigned.");
});

test.each([
  ["sunk", "guest", "Gull wins", "Gull sank your whole fleet."],
  ["last_line", "host", "You win!", "Gull drew the last line."],
  ["out_of_ammo", "host", "You win!", "The ammunition ran out. You scored more hits."],
  ["out_of_ammo", null, "Nobody wins", "The ammunition ran out with the hits level."],
  ["timed_out", "guest", "Gull wins", "You ran out of time."],
  ["abandoned", "host", "You win!", "Gull left the game."],
  ["cheated", "host", "You win!", "Gull gave answers that no fleet could give, and so loses."],
  ["cheated", null, "Nobody wins", "Neither side could prove its answers."],
  ["novelty", "host", "You win!", "The game is over."],
])("a game that ends as %s, won by %s, says why", (reason, winner, title, sentence) => {
  const room = roomAfter([{ type: "FINISHED", winner, reason }]);
  expect([headline(room, "host"), resultSentence(room, room.round.result, "host")]).toEqual([
    title,
    sentence,
  ]);
});

test.each([
  ["abandoned", "away", "guest", "You were away for too long."],
  ["abandoned", "away", null, "Both players were away for too long."],
  ["timed_out", "answer", "host", "Gull did not answer a shot in time."],
  ["timed_out", "placing", "host", "Gull did not place a fleet in time."],
  ["timed_out", "turn", "guest", "You did not move in time."],
  ["timed_out", "lifetime", "guest", "The round reached its time limit. You had taken longer to move."],
  ["abandoned", "lifetime", null, "The round reached its time limit."],
  [
    "abandoned",
    "proof",
    null,
    "The winner was away when asked to show the fleet, so the win could not be verified.",
  ],
  ["timed_out", "novelty", "guest", "You ran out of time."],
])(
  "a game that ends as %s at the limit %s, won by %s, names the limit",
  (reason, limit, winner, sentence) => {
    const room = roomAfter([{ type: "FINISHED", winner, reason, limit }]);
    expect(resultSentence(room, resultOf(room), "host")).toBe(sentence);
  },
);

test("an absence ends at the first limit that it meets, and `expires` holds until it is replaced", () => {
  const away = { type: "AWAY", seat: "guest", at: 1, expires: { guest: 120, round: 900 } };
  const turn = (seat) => ({ type: "REPORTED", next: { action: "FIRE", seats: [seat], deadline: 60 } });
  expect(absenceOf(roomAfter([away, turn("host")]), "guest")).toEqual({ kind: "away", due: 120 });
  expect(absenceOf(roomAfter([away, turn("guest")]), "guest")).toEqual({ kind: "turn", due: 60 });
  expect(absenceOf(roomAfter([away], { pace: "relaxed" }), "guest")).toBeNull();
  const asReleased = roomAfter([{ ...away, expires: undefined }]);
  expect(absenceOf(asReleased, "guest")).toEqual({ kind: "away", due: 120_001 });
});

test.each([
  ["left", "Gull has left the room."],
  ["expired", "The room has expired."],
  ["no_show", "The match fell through before it began, so nobody won it."],
  ["operator", "The server's operator closed this room."],
  ["novelty", "The room is closed."],
])("a room that closes as %s says why", (reason, sentence) => {
  const room = roomAfter([{ type: "CLOSED", reason }]);
  expect(closedSentence(room, room.closed, "host")).toBe(sentence);
});

test("whoever holds no one seat is told whose line it is", () => {
  const room = roomAfter([{ type: "DREW", next: { action: "DRAW", seats: ["guest"] } }]);
  expect([headline(room, null), headline(room, "host")]).toEqual(["Gull to draw", "Gull is thinking"]);
});

test("a salvo makes the one sound of its gravest outcome, and an ending drowns it", () => {
  const salvo = { type: "REPORTED", results: [{ outcome: "MISS" }, { outcome: "SUNK" }, { outcome: "HIT" }] };
  const before = roomAfter([]);
  expect(soundFor(before, roomAfter([salvo]), "host")).toBe("sunk");
  expect(soundFor(before, roomAfter([salvo, LOSS]), "host")).toBe("over");
  expect(soundFor(before, roomAfter([salvo, LOSS]), "guest")).toBe("won");
});

test("a new round keeps the chat and nothing of the last game", () => {
  const chat = { type: "CHATTED", seat: "host", text: "Again?" };
  const room = roomAfter([
    LOSS,
    chat,
    { type: "REMATCH_OFFERED", seat: "host" },
    { type: "STARTED", round: 2 },
  ]);
  expect(room.round).toEqual({
    number: 2,
    started: expect.objectContaining({ round: 2 }),
    events: [],
    result: null,
    lastAwaited: [],
    rematchOffers: [],
  });
  expect(room.chat).toMatchObject([chat]);
});

test("a shot is answered from the committed fleet and from no other", () => {
  const room = roomAfter([SHOT]);
  const other = { ...SECRET, fleet: [{ ship: "SHIP_1", cells: ["B1", "B2"] }] };
  expect(automaticMove(RULES, room, "host", SECRET)).toEqual({
    type: "REPORT",
    results: [{ outcome: "HIT" }],
  });
  expect(automaticMove(RULES, room, "host", other)).toBeNull();
});

test("a fleet is revealed only in a verified room", () => {
  const asked = { type: "CLAIMED", next: { action: "REVEAL", seats: ["host"] } };
  for (const event of [asked, LOSS]) {
    expect(automaticMove(RULES, roomAfter([event]), "host", SECRET)).toBeNull();
    expect(automaticMove(RULES, roomAfter([event], { verified: true }), "host", SECRET)?.type).toBe("REVEAL");
  }
});
