import { Link } from "wouter-preact";
import { TOGETHER_PATHS } from "../games/line/setup";
import { STRATEGIES } from "../games/naval/ai/strategies";
import { isUnderWay } from "../local/saved-game";
import { TimeLeft } from "../room/timer";
import { steadyNow } from "../steady-clock";
import { seatPath } from "../table/saved-seat";
import { NotifySwitch } from "../widgets/notify-switch";
import { useTitle } from "../widgets/page";
import { titleOf } from "./choices";
import { KINDS, type Standing } from "./standing";
import { useStandings } from "./use-standings";

interface Entry extends Standing {
  path: string;
  /** What sets it apart from other games against the same opponent. */
  place: string;
  skewMs?: number;
}

function gamesOnDevice(): Entry[] {
  const place = "on this device";
  const single = Object.keys(STRATEGIES).map((level) => ({
    path: `/single/${level}`,
    opponent: `Computer (${level})`,
    game: "classic",
  }));
  const together = TOGETHER_PATHS.map((path) => ({ path, opponent: "Two at this screen", game: "line" }));
  return [...single, ...together]
    .filter(({ path }) => isUnderWay(path))
    .map((entry) => ({ ...entry, place, kind: "yours", state: "Your turn" }));
}

/** Every game that the player can return to, or has yet to see the end of. It also sets the menu's title. */
export function YourGames() {
  const onServer = useStandings().map(
    ({ saved, standing }): Entry => ({
      game: saved.game,
      opponent: saved.opponent,
      ...standing,
      ...(saved.pending &&
        !(standing.isLive && standing.due) && { due: undefined, note: "Open to finish sending" }),
      path: seatPath(saved),
      place: saved.roomCode,
      skewMs: saved.away?.skewMs,
    }),
  );
  const turns = onServer.filter(({ kind }) => kind === "yours").length;
  useTitle(turns === 0 ? null : turns === 1 ? "Your turn" : `Your turn in ${turns} games`);

  const entries = [...onServer, ...gamesOnDevice()].sort(
    (a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind),
  );
  if (entries.length === 0) return null;
  return (
    <nav class="card your-games" aria-label="Your games">
      <h2>Your games</h2>
      <ul>
        {entries.map((entry) => (
          <li key={entry.path}>
            <Row {...entry} />
          </li>
        ))}
      </ul>
      {onServer.length > 0 && <NotifySwitch />}
    </nav>
  );
}

function Row({ path, kind, opponent, game, place, state, note, due, skewMs = 0 }: Entry) {
  return (
    <Link href={path} class={`button game-row ${kind === "yours" ? "primary" : `is-${kind}`}`}>
      <span>
        <bdi>{opponent ?? (kind === "theirs" ? "Your invitation" : "Your game")}</bdi>{" "}
        <small>{game ? `${titleOf(game)}, ${place}` : place}</small>
      </span>{" "}
      <span class="game-state">
        {state}{" "}
        <small>
          {due && <TimeLeft clock={{ now: () => steadyNow() + skewMs }} due={due} />} {note}
        </small>
      </span>
    </Link>
  );
}
