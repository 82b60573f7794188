/** The view for a wall. It shows nothing secret, and needs no hand on it. */

import { useRef } from "preact/hooks";
import { Link } from "wouter-preact";
import type { TournamentInfo } from "../protocol";
import { QrCode } from "../room/qr-code";
import { usePublicLink } from "../room/share";
import { useTitle } from "../widgets/page";
import { NoShowClock } from "./deadline";
import { mayEnter } from "./organiser";
import { SmallGame } from "./small-game";
import { Bracket, Entrants, Standings } from "./standings";
import { headline, versus } from "./wording";

// More would be too small to follow, and each is a socket that counts against the class's address.
const MOST_SHOWN = 6;
const ROWS_PER_COLUMN = 16;

export function Projector({ info, trouble }: { info: TournamentInfo; trouble?: string }) {
  const link = usePublicLink(`t/${info.code}`);
  useTitle(info.title);
  const { phase, standings } = info;
  const half = standings.length > ROWS_PER_COLUMN ? Math.ceil(standings.length / 2) : standings.length;
  const isBracket = info.format === "knockout" && info.matches.length > 0;
  // The bracket has two lines for each match of its first round.
  const lines = isBracket ? info.matches.length + 6 : half + 2;
  return (
    <main class={`projector is-${phase}`} style={{ "--lines": phase === "open" ? 14 : lines }}>
      <header>
        <h1 dir="auto">
          <Link href={`/t/${info.code}`}>{info.title}</Link>
        </h1>
        <p role="status" class={phase === "finished" ? "verdict" : undefined}>
          {trouble ?? headline(info)}
        </p>
      </header>
      <div class="card ranking">
        {phase === "open" ? (
          <Entrants info={info} />
        ) : isBracket ? (
          <>
            <h2 class="sr-only">Standings</h2>
            <Bracket info={info} />
          </>
        ) : (
          [standings.slice(0, half), standings.slice(half)].map(
            (rows, column) => rows.length > 0 && <Standings key={column} info={info} rows={rows} />,
          )
        )}
      </div>
      {phase !== "finished" && (
        <div class="happening">
          <Games info={info} />
          <NoShowClock info={info} />
          {mayEnter(info) && (
            <div class="invitation">
              <QrCode text={link} />
              <p translate={false}>{link.replace(/^https?:\/\//, "")}</p>
            </div>
          )}
        </div>
      )}
    </main>
  );
}

/** A game that is on show stays so until it ends. */
function Games({ info }: { info: TournamentInfo }) {
  const titles = new Map(
    info.matches.flatMap((match) => (match.roomCode ? [[match.roomCode, versus(info, match)]] : [])),
  );
  const shown = useRef<string[]>([]);
  shown.current = [...new Set([...shown.current, ...titles.keys()])]
    .filter((room) => titles.has(room))
    .slice(0, MOST_SHOWN);
  if (titles.size === 0) return null;
  return (
    <>
      <div class="small-games">
        {shown.current.map((room) => (
          <SmallGame key={room} roomCode={room} title={titles.get(room) ?? ""} />
        ))}
      </div>
      {titles.size > MOST_SHOWN && <p class="muted">And {titles.size - MOST_SHOWN} more under way.</p>}
    </>
  );
}
