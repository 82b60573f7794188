import { effect, type Signal, signal } from "@preact/signals";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { gameFor } from "../games/registry";
import { recordRounds } from "../history/recording";
import { Table } from "../table/table";
import { claimGame, isFinished, loadGame, NEW_GAME } from "./saved-game";
import { type LocalGame, LocalTransport } from "./transport";

const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
let reloadedAt = arrival?.type === "reload" ? location.href : null;

function openGame(path: string, makeGame: (rivalSecret: Signal<unknown>) => LocalGame) {
  // A reload brings back even a finished game. Any other arrival is for playing.
  const found = loadGame(path);
  const saved = found && (!isFinished(found) || reloadedAt === location.href) ? found : NEW_GAME;
  reloadedAt = null;

  const [events, secret, rivalSecret] = [
    signal(saved.events),
    signal(saved.secret),
    signal(saved.rivalSecret),
  ];
  const game = makeGame(rivalSecret);
  const keep = (kept: typeof saved.events) => {
    events.value = kept;
  };
  const table = new Table({
    venue: game.rival ? "local" : "shared",
    seat: "host",
    secret,
    transport: (listener) => new LocalTransport(game, saved.events, keep, listener),
    automaticMove: (room, seat, secret) => gameFor(room.opened)?.automaticMove(room, seat, secret) ?? null,
  });
  const claim = claimGame(path, saved, () => table.stepAside());
  recordRounds(table);
  const stopSaving = effect(() => {
    if (events.value.at(-1)?.type === "CLOSED") claim.remove();
    else claim.update({ events: events.value, secret: secret.value, rivalSecret: rivalSecret.value });
  });
  const close = () => {
    stopSaving();
    claim.release();
    table.close();
  };
  return { table, close };
}

/** The game saved for `path`, or a new one. It is saved after every change. `onResume` reads it afresh. */
export function useLocalTable(path: string, makeGame: (rivalSecret: Signal<unknown>) => LocalGame) {
  const [resumes, setResumes] = useState(0);
  const { table, close } = useMemo(() => openGame(path, makeGame), [path, resumes]);
  useLayoutEffect(() => close, [close]);
  return { table, onResume: () => setResumes(resumes + 1) };
}
