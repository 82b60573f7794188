import { effect, signal } from "@preact/signals";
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
  const closed = signal(saved.closed);
  const stops = [
    table.link.subscribe((link) => {
      if (link.state === "ended" && (link.ending?.remedy ?? "menu") === "menu") closed.value = true;
    }),
    // Must not run on a takeover: this tab's secret may by then be older than the saved one.
    effect(() => saveSeat({ ...saved, closed: closed.value, secret: table.secret.value })),
    () => table.close(),
  ];
  const standUp = () => {
    for (const stop of stops) stop();
  };
  return { table, standUp };
}
