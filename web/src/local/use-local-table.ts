import { effect, type Signal, signal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { gameFor } from "../games/registry";
import { recordRounds } from "../history/recording";
import { Table } from "../table/table";
import { forgetGame, isFinished, loadGame, NEW_GAME, saveGame } from "./saved-game";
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
  recordRounds(table);
  // One record, so that two tabs cannot leave the shots of one game beside the fleets of another.
  const stopSaving = effect(() => {
    if (events.value.at(-1)?.type === "CLOSED") forgetGame(path);
    else
      saveGame(path, {
        version: 1,
        events: events.value,
        secret: secret.value,
        rivalSecret: rivalSecret.value,
      });
  });
  const close = () => {
    stopSaving();
    table.close();
  };
  return { table, close };
}

/** The game saved for `path`, or a new one. It is saved after every change. */
export function useLocalTable(path: string, makeGame: (rivalSecret: Signal<unknown>) => LocalGame): Table {
  const { table, close } = useMemo(() => openGame(path, makeGame), [path]);
  useLayoutEffect(() => close, [close]);
  return table;
}
