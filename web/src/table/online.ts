import { computed, effect, signal } from "@preact/signals";
import { gameFor } from "../games/registry";
import { Connection } from "../net/connection";
import { isSeeking } from "./room";
import { loadSeat, type SavedSeat, saveSeat } from "./saved-seat";
import { Table } from "./table";

export interface OpenTable {
  table: Table;
  close(): void;
}

/** Connect to a saved seat on the server, and keep what is saved up to date. */
export function resumeSeat(saved: Omit<SavedSeat, "version" | "savedAt">): OpenTable {
  let link: Connection;
  const table = new Table({
    seat: saved.seat,
    secret: signal(saved.secret),
    transport: (listener) => {
      link = new Connection(saved.roomCode, saved.token, listener, saved.latest);
      return link;
    },
    automaticMove: (room, seat, secret) => gameFor(room.opened)?.automaticMove(room, seat, secret) ?? null,
  });
  const closed = computed(() => {
    const [room, connection] = [table.room.value, table.connection.value];
    const isGone = connection.state === "ended" && connection.disconnection?.remedy === "menu";
    return saved.closed || isGone || Boolean(room?.leaver || room?.closed);
  });
  const seeking = computed(() => (table.room.value ? isSeeking(table.room.value) : saved.seeking));
  // `closed` and `seeking` are computed so that this does not run when another tab takes the seat:
  // this tab's secret may by then be older than the saved one.
  const stopSaving = effect(() =>
    saveSeat({
      ...saved,
      closed: closed.value,
      seeking: seeking.value,
      secret: table.secret.value,
      latest: link.latest,
    }),
  );

  // Not with each event: where storage is blocked, a browser rations the writes that stand in for it.
  function savePlace() {
    const stored = loadSeat(saved.roomCode, saved.seat);
    if (stored && table.connection.peek().state !== "ended") saveSeat({ ...stored, latest: link.latest });
  }
  document.addEventListener("visibilitychange", savePlace);

  function close() {
    stopSaving();
    document.removeEventListener("visibilitychange", savePlace);
    savePlace();
    if (!seeking.value || table.connection.value.state === "ended") return table.close();
    // A place in a quick match is not kept, or a stranger could be paired with a player who has gone.
    saveSeat({ ...saved, closed: true, seeking: false });
    table.leave();
  }

  return { table, close };
}

export function watchRoom(roomCode: string): OpenTable {
  const table = new Table({
    seat: null,
    secret: signal(null),
    transport: (listener) => new Connection(roomCode, null, listener),
    automaticMove: () => null,
  });
  return { table, close: () => table.close() };
}
