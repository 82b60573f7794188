import type { GameProps } from "../games/game";
import { absenceOf, lifetimeOf } from "../table/limits";
import { isAway, opposite, SEATS } from "../table/room";
import { MINUTE_MS, timeLeft } from "./durations";
import { useNow } from "./timer";
import { nameIn, playerName } from "./wording";

// Time enough to finish a game, or to decide not to begin another.
const LIFETIME_WARNING_MS = 10 * MINUTE_MS;

/** Who is playing, who is away, and the room's own limits. It lives in the bar, where a second line moves nothing. */
export function Versus({ table, room }: GameProps) {
  const { viewer } = table;
  const absent = absentee({ table, room });
  return (
    <div class="versus">
      {room.players.guest && table.venue !== "shared" && (
        <p class="versus-names">
          {!viewer && <bdi>{playerName(room, "host")}</bdi>} <span class="muted">vs</span>{" "}
          <bdi>{playerName(room, opposite(viewer ?? "host"))}</bdi>
          {(room.opened.quickMatch || (viewer && room.opened.singleRound)) &&
            room.players[opposite(viewer ?? "host")]?.bot && <span class="bot-label">Bot</span>}
        </p>
      )}
      <span class="sr-only" role="status">
        {absent ? `${nameIn(room, absent)} is away.` : arrival({ table, room })}
      </span>
      {table.venue === "online" && <Note table={table} room={room} />}
      {table.venue === "replay" && <p class="versus-note">Replay</p>}
    </div>
  );
}

function arrival({ table: { viewer, venue }, room }: GameProps): string | null {
  const hasCompany = venue === "online" && viewer && room.players.guest && !room.closed && !room.leaver;
  return hasCompany ? `${nameIn(room, opposite(viewer))} is here.` : null;
}

/** Of two absent players, a spectator is told of the one who left first. */
function absentee({ table, room }: GameProps) {
  const since = (seat: (typeof SEATS)[number]) => room.players[seat]?.awaySince ?? 0;
  const absent = SEATS.filter((seat) => seat !== table.viewer && isAway(room, seat));
  return room.closed || room.leaver ? undefined : absent.sort((a, b) => since(a) - since(b))[0];
}

function Note({ table, room }: GameProps) {
  const now = useNow(table);
  const absent = absentee({ table, room });
  const away = absent && (table.viewer ? "Away" : `${nameIn(room, absent)} away`);
  // A page that is cut off, or a server in trouble, knows no true time.
  const isCurrent = table.connection.value.state === "live" && !table.isOut.value;
  const [absence, lifetime] = isCurrent ? [absent && absenceOf(room, absent), lifetimeOf(room)] : [];
  const left = (due: number) => <span class="timer">{timeLeft(due - now)}</span>;

  if (absence && absence.kind !== "lifetime") {
    return (
      <p class="versus-note is-pressing">
        {away}, {left(absence.due)} left
      </p>
    );
  }
  if (lifetime && !room.players.guest) return <p class="versus-note">{left(lifetime.due)} to join</p>;
  if (lifetime && lifetime.due - now <= LIFETIME_WARNING_MS) {
    return <p class="versus-note is-pressing">Round ends in {left(lifetime.due)}</p>;
  }
  const caption = away || (!table.viewer && "Watching");
  return caption ? <p class="versus-note">{caption}</p> : null;
}
