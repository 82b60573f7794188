/** The list of tournaments. */

import { request } from "./api.js";
import { byId, element, showRows } from "./dom.js";
import { act, keepFresh } from "./refreshing.js";

// Each look reads every tournament from the store.
const PAUSE_MS = 5000;

keepFresh(async () => {
  const { tournaments } = await request("GET", "tournaments");
  showRows(byId("tournament-rows"), tournaments.map(row));
  byId("tournaments").hidden = !tournaments.length;
}, PAUSE_MS);

function row({ code, title, phase, entrants, matches, decided }) {
  const remove = ({ target }) =>
    confirm(`Remove tournament ${code}, with its games and standings?`) &&
    act(target, async () => {
      await request("DELETE", `tournaments/${code}`);
      return `Tournament ${code} is removed.`;
    });
  const button = () => element("button", { type: "button", onclick: remove }, "Remove");
  return { key: code, cells: [code, title, phase, `${entrants}`, `${decided} of ${matches}`, button] };
}
