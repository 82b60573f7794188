import { computed, effect, signal } from "@preact/signals";
import { gameFor } from "../games/registry";
import { recordRounds } from "../history/recording";
import { withdrawFromMatch } from "../net/api";
import { Connection } from "../net/connection";
import { playerName } from "../room/wording";
import { isVisible } from "../visibility";
import { absenceSince } from "./limits";
import { hasBegun, hasEnded, isRelaxed, isSeeking, opposite } from "./room";
import { claimSeat, type NewSeat, savedSeats } from "./saved-seat";
import { Table } from "./table";
import type { Pending } from "./transport";

export interface OpenTable {
  table: Table;
  /** Gives up a seat that is of no more use. */
  close(): void;
}

/** Connect to a saved seat on the server, and keep what is saved up to date. */
export function resumeSeat(saved: NewSeat): OpenTable {
  const { seat } = saved;
  const claim = claimSeat(saved, () => table.stepAside());
  const save = (fields: Partial<NewSeat>) => claim.update({ ...fields, savedAt: Date.now() });
  let isKeeping = Boolean(saved.pending);
  function keep(pending: Pending[]) {
    // A later page works out these two by itself.
    const isWanted = pending.some(({ command }) => command.type !== "REPORT" && command.type !== "REVEAL");
    if (isWanted || isKeeping) save({ pending: isWanted ? pending : undefined });
    isKeeping = isWanted;
  }
  let link: Connection;
  const table = new Table({
    seat,
    secret: signal(saved.secret),
    transport: (listener) => {
      link = new Connection(saved.roomCode, saved.token, listener, {
        latest: saved.latest,
        isHeld: () => claim.isHeld(),
        keep,
      });
      return link;
    },
    automaticMove: (room, seat, secret) => gameFor(room.opened)?.automaticMove(room, seat, secret) ?? null,
  });
  recordRounds(table);
  for (const { command, id } of saved.pending ?? []) void table.send(command, id);

  // An ending that came while the page was hidden is still news.
  let seenRound = 0;
  const hasSeenEnding = computed(() => {
    const room = table.room.value;
    if (room && hasEnded(room) && isVisible.value) seenRound = room.round.number;
    return seenRound === room?.round.number;
  });
  const closed = computed(() => {
    const [room, connection] = [table.room.value, table.connection.value];
    const isGone = connection.state === "ended" && connection.disconnection?.remedy === "menu";
    return saved.closed || isGone || room?.leaver === seat || (hasSeenEnding.value && Boolean(room?.closed));
  });
  const seeking = computed(() => (table.room.value ? isSeeking(table.room.value) : saved.seeking));
  const game = computed(() => table.room.value?.opened.game ?? saved.game);
  const opponent = computed(() => {
    const room = table.room.value;
    return room?.players.guest ? playerName(room, opposite(seat)) : saved.opponent;
  });
  const rematch = computed(() => {
    const room = table.room.value;
    if (!room) return saved.rematch;
    return room.round.rematchOffers.includes(seat) && !room.leaver ? room.round.number : undefined;
  });
  // All these are computed, so that an event which changes none of them writes nothing.
  const stopSaving = effect(() =>
    save({
      closed: closed.value,
      seeking: seeking.value,
      game: game.value,
      opponent: opponent.value,
      rematch: rematch.value,
      secret: table.secret.value,
      latest: link.latest,
      away: undefined,
    }),
  );

  // Not with each event: where storage is blocked, a browser rations the writes that stand in for it.
  function savePlace(isLeaving: boolean) {
    const [room, connection] = [table.room.peek(), table.connection.peek()];
    if (connection.state === "ended") return;
    const since = connection.state === "reconnecting" ? connection.since + table.clockSkewMs : table.now();
    const due = isLeaving && room && absenceSince(room, seat, since)?.due;
    save({ latest: link.latest, ...(due && { away: { due, skewMs: table.clockSkewMs } }) });
  }
  const listening = new AbortController();
  document.addEventListener("visibilitychange", () => savePlace(false), listening);
  addEventListener("pagehide", () => savePlace(true), listening);

  function isDone(): boolean {
    const room = table.room.value;
    // A place in a quick match is not kept, or a stranger could be paired with a player who has gone.
    if (seeking.value) return true;
    const hasOffered = rematch.value || table.isSending("REMATCH");
    return room !== null && hasSeenEnding.value && !(isRelaxed(room) && hasOffered);
  }

  function close() {
    stopSaving();
    listening.abort();
    savePlace(true);
    const isLeaving = table.isSending("LEAVE") || (!closed.value && isDone());
    if (!isLeaving || table.connection.value.state === "ended") {
      claim.release();
      return table.close();
    }
    const room = table.room.value;
    // The socket may be dead without anyone knowing yet.
    if (saved.matchKey && (room ? !hasBegun(room) : seeking.value)) void withdrawFromMatch(saved.matchKey);
    save({ closed: true, seeking: false });
    void table.leave().then(() => claim.release());
  }

  return { table, close };
}

/** Tell the server of each seat that was given up while it could not be reached. */
export function finishLeaving(): void {
  for (const saved of savedSeats()) {
    if (saved.pending?.some(({ command }) => command.type === "LEAVE")) resumeSeat(saved).close();
  }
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
