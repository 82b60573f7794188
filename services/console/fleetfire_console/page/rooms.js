/** The list of live rooms. */

import { request } from "./api.js";
import { byId, element, setText, showRows } from "./dom.js";
import { keepFresh } from "./refreshing.js";
import { awaited, counted, duration, game, seat } from "./wording.js";

const PAGE = 50;

const filter = byId("filter");
let offset = 0;

/** The part of a link after # may hold a seat's token, so it never leaves the page. */
const search = () => filter.elements.search.value.trim().replace(/(\/[^#?]*)[#?].*/s, "$1");

const refresh = keepFresh(async () => {
  const stuckAfter = Math.max(filter.elements.stuckAfter.valueAsNumber, 0);
  const query = new URLSearchParams({ search: search(), offset, limit: PAGE });
  if (!Number.isNaN(stuckAfter)) query.set("stuckAfter", stuckAfter);
  const page = await request("GET", `rooms?${query}`);
  if (offset && !page.rooms.length) return turnTo(0);
  showRows(byId("room-rows"), page.rooms.map(row));
  setText(byId("room-counts"), counts(page));
  setText(byId("page-range"), range(page));
  byId("earlier-page").hidden = offset === 0;
  byId("later-page").hidden = page.next === null;
});

function row(room) {
  const waited = room.awaited ? duration(room.awaited.forSeconds) : "";
  const link = () => element("a", { href: `#${room.roomCode}` }, room.roomCode);
  const time = room.stuck ? `${waited} stuck` : waited;
  return {
    key: room.roomCode,
    className: room.stuck ? "stuck" : "",
    cells: [link, game(room), seat(room.host), seat(room.guest), room.phase, awaited(room), time],
  };
}

function counts({ live, stuck, leftOut }) {
  const others = { asleep: leftOut.asleep, "of a later release": leftOut.tooNew };
  const shown = [["live", live], ["stuck", stuck], ...Object.entries(others).filter(([, count]) => count)];
  return shown.map(([kind, count]) => `${count.toLocaleString("en")} ${kind}`).join(", ");
}

function range({ rooms, total }) {
  if (total > PAGE) return `${offset + 1} to ${offset + rooms.length} of ${counted(total, "room")}`;
  if (total) return "";
  if (!search()) return "There are no live rooms.";
  return "No live room matches. Press Enter to open a code that is asleep or closed.";
}

function turnTo(first) {
  offset = Math.max(first, 0);
  refresh();
}

filter.addEventListener("input", () => turnTo(0));
// A form with two fields and no button is not submitted by Enter.
filter.elements.search.addEventListener("keydown", ({ key }) => {
  if (key === "Enter" && search()) location.hash = search().replace(/\/+$/, "").split("/").pop();
});
byId("earlier-page").addEventListener("click", () => turnTo(offset - PAGE));
byId("later-page").addEventListener("click", () => turnTo(offset + PAGE));
