/** The replicas, the store, maintenance and blocks. */

import { request } from "./api.js";
import { byId, element, onSubmit, setText, showFacts, showRows } from "./dom.js";
import { act, keepFresh } from "./refreshing.js";
import { bytes, counted } from "./wording.js";

const HELD = { gateway: "socket", rooms: "room", ai: "seat" };
// Over less than this, a share of a core is mostly noise.
const CPU_WINDOW_SECONDS = 3;

// By id: each replica's report at the start of its present window, and its share of a core in the last.
let known = new Map();

export function replicaName(id) {
  return known.has(id) ? `${id} on ${known.get(id).host}` : id;
}

keepFresh(async () => {
  const status = await request("GET", "status");
  known = new Map(status.replicas.map((replica) => [replica.id, measured(replica, known.get(replica.id))]));
  showRows(byId("replica-rows"), status.replicas.map(replicaRow));
  showFacts(byId("store-facts"), storeFacts(status));
  byId("store-facts").className = !status.store || status.store.laggingCopies ? "alarm" : "";
  if (!status.store) return;
  showMaintenance(status.maintenance);
  showRows(byId("block-rows"), status.blocks.map(blockRow));
  byId("blocks").hidden = !status.blocks.length;
});

function measured(replica, before) {
  if (!before) return replica;
  const seconds = replica.clockSeconds - before.clockSeconds;
  if (seconds < CPU_WINDOW_SECONDS) return before;
  return { ...replica, share: (replica.cpuSeconds - before.cpuSeconds) / seconds };
}

function replicaRow({ id, service, host, version, holds }) {
  const { share } = known.get(id);
  const cpu = share === undefined ? "-" : `${Math.round(share * 100)}%`;
  return { key: id, cells: [service, host, id, version, counted(holds, HELD[service] ?? "item"), cpu] };
}

function storeFacts({ broker, connected, store }) {
  const name = broker === "nats" ? "NATS" : "Embedded store";
  if (!store) return { [name]: connected ? "connected, but the store does not answer" : "not connected" };
  const current = `${store.copies - store.laggingCopies} of ${store.copies} copies current`;
  return {
    [name]: `answers in ${store.answerMs} ms${store.copies > 1 ? `; ${current}` : ""}`,
    Stored: `${bytes(store.liveBytes)} of open rooms, ${bytes(store.closedBytes)} of closed`,
    Free: store.freeBytes === null ? "no known limit" : bytes(store.freeBytes),
  };
}

function showMaintenance(message) {
  const isOn = message !== null;
  const state = byId("maintenance-state");
  setText(
    state,
    isOn ? `On. Players see: ${message}` : "Off. While it is on, no room opens and games go on.",
  );
  state.className = isOn ? "notice" : "muted";
  setText(byId("start-maintenance"), isOn ? "Change message" : "Start maintenance");
  byId("end-maintenance").hidden = !isOn;
}

function blockRow({ roomCode, until }) {
  const lift = ({ target }) =>
    act(target, async () => {
      await request("DELETE", `blocks/${roomCode}`);
      return `The opener of ${roomCode} is no longer blocked.`;
    });
  const button = () => element("button", { type: "button", onclick: lift }, "Unblock");
  return { key: roomCode, cells: [roomCode, new Date(until).toLocaleString(), button] };
}

onSubmit(byId("maintenance"), ({ message }, button) =>
  act(button, async () => {
    await request("PUT", "maintenance", { message: message.value });
    return "Maintenance is on.";
  }),
);

byId("end-maintenance").addEventListener("click", ({ target }) =>
  act(target, async () => {
    await request("DELETE", "maintenance");
    return "Maintenance is off.";
  }),
);
