import type { GameProps } from "../games/game";
import { config } from "../net/config";
import type { Seat } from "../protocol";
import { opposite, SEATS } from "../table/room";
import { Elapsed } from "./timer";
import { minutesAndSeconds, nameIn, playerName } from "./wording";

/** Who is playing, and who is away. It lives in the bar, where a second line moves nothing. */
export function Versus({ table, room }: GameProps) {
  const { viewer } = table;
  const since = (seat: Seat) => room.players[seat]?.awaySince ?? 0;
  // Of two absent players, a spectator is told of the one whose time runs out first.
  const [absent] = SEATS.filter((seat) => seat !== viewer && since(seat)).sort((a, b) => since(a) - since(b));
  const awaySince = absent && !room.closed && since(absent);
  const caption = table.venue === "replay" ? "Replay" : table.venue === "online" && !viewer && "Watching";
  return (
    <div class="versus">
      {room.players.guest && table.venue !== "shared" && (
        <p class="versus-names">
          {!viewer && <bdi>{playerName(room, "host")}</bdi>} <span class="muted">vs</span>{" "}
          <bdi>{playerName(room, opposite(viewer ?? "host"))}</bdi>
        </p>
      )}
      <span class="sr-only" role="status">
        {awaySince && `${nameIn(room, absent)} has lost the connection.`}
      </span>
      {awaySince ? (
        <p class="versus-note is-away">
          {viewer ? "Away" : `${nameIn(room, absent)} away`} <Elapsed table={table} since={awaySince} />
          {room.players.guest && ` of ${minutesAndSeconds(config.value.roomIdleTimeoutSeconds * 1000)}`}
        </p>
      ) : (
        caption && <p class="versus-note">{caption}</p>
      )}
    </div>
  );
}
