import { computed, effect, signal } from "@preact/signals";
import { gameFor } from "../games/registry";
import { Connection } from "../net/connection";
import { type SavedSeat, saveSeat } from "./saved-seat";
import { Table } from "./table";

/** Sit down at a saved seat on the server, and keep what is saved up to date. */
export function resumeSeat(saved: SavedSeat): { table: Table; standUp(): void } {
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
  // Must not run on a takeover: this tab's secret may by then be older than the saved one.
  const stopSaving = effect(() => saveSeat({ ...saved, closed: closed.value, secret: table.secret.value }));
  const standUp = () => {
    stopSaving();
    table.close();
  };
  return { table, standUp };
}
