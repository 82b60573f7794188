import { computed, effect, signal } from "@preact/signals";
import { gameFor } from "../games/registry";
import { Connection } from "../net/connection";
import { isSeeking } from "./room";
import { type SavedSeat, saveSeat } from "./saved-seat";
import { Table } from "./table";

export interface Sitting {
  table: Table;
  standUp(): void;
}

/** Sit down at a saved seat on the server, and keep what is saved up to date. */
export function resumeSeat(saved: Omit<SavedSeat, "version" | "savedAt">): Sitting {
  const table = new Table({
    seat: saved.seat,
    secret: signal(saved.secret),
    transport: (listener) => new Connection(saved.roomCode, saved.token, listener),
    duty: (room, seat, secret) => gameFor(room)?.duty(room, seat, secret) ?? null,
  });
  const closed = computed(() => {
    const [room, link] = [table.room.value, table.link.value];
    const isGone = link.state === "ended" && link.ending?.remedy === "menu";
    return saved.closed || isGone || Boolean(room?.leaver || room?.closed);
  });
  const seeking = computed(() => (table.room.value ? isSeeking(table.room.value) : saved.seeking));
  // Must not run on a takeover: this tab's secret may by then be older than the saved one.
  const stopSaving = effect(() =>
    saveSeat({ ...saved, closed: closed.value, seeking: seeking.value, secret: table.secret.value }),
  );

  function standUp() {
    stopSaving();
    if (!seeking.value || table.link.value.state === "ended") return table.close();
    // A place in a quick match is not kept, or a stranger could be paired with an empty chair.
    saveSeat({ ...saved, closed: true, seeking: false });
    table.leave();
  }

  return { table, standUp };
}

export function watchRoom(roomCode: string): Sitting {
  const table = new Table({
    seat: null,
    secret: signal(null),
    transport: (listener) => new Connection(roomCode, null, listener),
    duty: () => null,
  });
  return { table, standUp: () => table.close() };
}
