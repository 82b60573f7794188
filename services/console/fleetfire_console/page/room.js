/** The room whose code is after the # of the page's address, and what can be done about it. */

import { request } from "./api.js";
import { drawBoards } from "./boards.js";
import { byId, onSubmit, setText, showFacts, showRows } from "./dom.js";
import { act, keepFresh } from "./refreshing.js";
import { replicaName } from "./status.js";
import { awaited, counted, duration, game, seat } from "./wording.js";

const SHOWN_ELSEWHERE = new Set(["n", "at", "type", "next", "id", "rules", "commitment", "expires"]);

const chosen = () => /^#([a-z0-9]{6})$/i.exec(location.hash)?.[1].toUpperCase();

const refresh = keepFresh(async () => {
  const code = chosen();
  if (!code) return;
  try {
    const room = await request("GET", `rooms/${code}`);
    if (code === chosen()) show(room, "");
  } catch (error) {
    if (![400, 404, 409].includes(error.status)) throw error;
    if (code === chosen()) show(null, error.message);
  }
});

function show(room, problem) {
  setText(byId("room-problem"), problem);
  byId("room-problem").hidden = !problem;
  showFacts(byId("room-facts"), room ? facts(room) : {});
  drawBoards(byId("boards"), room);
  showRows(byId("event-rows"), (room?.events ?? []).map(eventRow).reverse());
  // A damaged room can be closed, though it cannot be read.
  byId("close-room").hidden = room?.phase === "closed";
  byId("close-client").hidden = !room?.clientRooms;
  byId("block").hidden = !room || room.clientRooms === null;
}

function facts(room) {
  const left = room.awaited?.deadlineInSeconds ?? null;
  const waited = room.awaited ? `, for ${duration(room.awaited.forSeconds)}` : "";
  return {
    Game: `${game(room)}, round ${room.round}, opened ${duration(room.ageSeconds)} ago`,
    Phase: room.phase,
    Host: seat(room.host),
    Guest: seat(room.guest),
    Awaited: awaited(room) + waited + (left === null ? "" : `; times out in ${duration(Math.max(left, 0))}`),
    Gateways: room.gateways.map(replicaName).join(", ") || "none",
    Replica: room.replica ? replicaName(room.replica) : "none",
    Opener: room.clientRooms === null ? "not known" : `has ${counted(room.clientRooms, "open room")}`,
  };
}

function eventRow(event) {
  const details = Object.entries(event)
    .filter(([name]) => !SHOWN_ELSEWHERE.has(name))
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  const time = new Date(event.at).toLocaleTimeString("en-GB");
  return { key: String(event.n), cells: [String(event.n), time, event.type, details.join(" ")] };
}

function open() {
  const code = chosen();
  byId("room").hidden = !code;
  show(null, "");
  if (!code) return;
  setText(byId("room-title"), `Room ${code}`);
  byId("room-title").focus({ preventScroll: true });
  byId("room").scrollIntoView();
  refresh();
}

byId("close-room").addEventListener("click", ({ target }) => {
  const code = chosen();
  if (!confirm(`Close room ${code}? Nobody wins a round that is under way.`)) return;
  void act(target, async () => {
    await request("POST", `rooms/${code}/close`);
    return `Room ${code} is closed.`;
  });
});

byId("close-client").addEventListener("click", ({ target }) => {
  const code = chosen();
  if (!confirm(`Close every room from the address that opened ${code}? A whole school may share one.`))
    return;
  void act(target, async () => {
    const { closed } = await request("POST", `rooms/${code}/close-client`);
    return `Closed ${counted(closed.length, "room")}.`;
  });
});

onSubmit(byId("block"), ({ minutes }, button) => {
  const code = chosen();
  void act(button, async () => {
    await request("PUT", `blocks/${code}`, { minutes: minutes.valueAsNumber });
    return `The opener of ${code} is blocked.`;
  });
});

addEventListener("hashchange", open);
open();
