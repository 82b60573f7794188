/** A tournament's own page, for its organiser, its entrants and anyone else who has the link. */

import { useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { titleOf } from "../menu/choices";
import { MaintenanceNotice } from "../menu/maintenance-notice";
import { appUrl } from "../net/address";
import type { MatchInfo, TournamentInfo } from "../protocol";
import { QrCode } from "../room/qr-code";
import { ShareLink, usePublicLink } from "../room/share";
import { Terms } from "../room/terms";
import { Bar, useTitle } from "../widgets/page";
import { NoShowClock } from "./deadline";
import { EntryForm, OtherDevice, OwnCard } from "./entrant";
import { Matches } from "./matches";
import { MatchPanel, mayEnter, Organiser, type PartProps } from "./organiser";
import { placeIn } from "./places";
import { Bracket, Entrants, Standings } from "./standings";
import { FORMATS, headline, matchesOf, rowOf, rulesOfPlay } from "./wording";

export function Overview({ info, refresh, trouble }: PartProps & { trouble?: string }) {
  const { code, matches } = info;
  const { organiser, entrant, id } = placeIn(code);
  const own = rowOf(info, id);
  const link = usePublicLink(`t/${code}`);
  useTitle(own?.status === "wanted" ? "Your game is waiting" : info.title);
  return (
    <>
      <Bar />
      <main class="tournament">
        <div>
          <section class="card">
            <h1 dir="auto">{info.title}</h1>
            <p class="muted">
              {FORMATS[info.format]}, {titleOf(info.game)}
            </p>
            <p class={info.phase === "finished" ? "verdict" : undefined}>{headline(info)}</p>
            <NoShowClock info={info} />
            {trouble && (
              <p class="notice" role="alert">
                {trouble}
              </p>
            )}
            {!entrant && mayEnter(info) && <EntryForm info={info} refresh={refresh} />}
          </section>
          <MaintenanceNotice />
          {own && <OwnCard info={info} refresh={refresh} row={own} />}
          {organiser && info.phase !== "open" && <Organiser info={info} refresh={refresh} />}
          {organiser && mayEnter(info) && (
            <section class="card">
              <h2>Invite the others</h2>
              {info.phase === "open" && <QrCode text={link} />}
              <ShareLink label="Tournament link" link={link} />
              <p class="muted">
                A bot enters with <code translate={false}>fleetfire bot FILE LINK</code>.
              </p>
            </section>
          )}
        </div>
        <div>
          {organiser && info.phase === "open" && <Organiser info={info} refresh={refresh} />}
          <section class="card">
            <h2>{matches.length > 0 ? "Standings" : "Entrants"}</h2>
            {info.format === "knockout" && matches.length > 0 && <Bracket info={info} />}
            {matches.length > 0 ? <Standings info={info} ownId={id} /> : <Entrants info={info} />}
            <div class="actions">
              <Link href={`/t/${code}/screen`} class="button">
                Projector view
              </Link>
              {matches.length > 0 && (
                <a href={appUrl(`api/v2/tournaments/${code}/standings.csv`).href} class="button" download>
                  Download CSV
                </a>
              )}
            </div>
          </section>
          {matches.length > 0 && <MatchLists info={info} refresh={refresh} />}
          <section class="card">
            <Rules info={info} />
            {(organiser || entrant) && <OtherDevice code={code} />}
          </section>
        </div>
      </main>
    </>
  );
}

function MatchLists({ info, refresh }: PartProps) {
  const { organiser, id } = placeIn(info.code);
  const [isAllShown, setIsAllShown] = useState(false);
  const [changing, setChanging] = useState(0);
  const changed = info.matches.find((match) => match.id === changing);
  const change = (match: MatchInfo) =>
    organiser &&
    !info.endedEarly && (
      <button type="button" class="quiet" onClick={() => setChanging(match.id)}>
        Settle
      </button>
    );
  const list = (matches: MatchInfo[]) => (
    <Matches info={info} matches={matches.filter(({ host, guest }) => host && guest)} beside={change} />
  );
  const underWay = info.matches.filter((match) => match.underWay);
  const own = matchesOf(info, id).filter(({ decision }) => decision && decision !== "bye");
  return (
    <section class="card" aria-label="Matches">
      {underWay.length > 0 && <h2>Under way</h2>}
      {underWay.length > 0 && list(underWay)}
      {own.length > 0 && <h2>Your results</h2>}
      {own.length > 0 && list(own)}
      {/* There can be 496. */}
      <details class="guide" onToggle={(event) => setIsAllShown(event.currentTarget.open)}>
        <summary>All matches</summary>
        {isAllShown && list(info.matches)}
      </details>
      {changed && <MatchPanel info={info} refresh={refresh} match={changed} onClose={() => setChanging(0)} />}
    </section>
  );
}

function Rules({ info }: { info: TournamentInfo }) {
  const day = new Date(info.expiresAt).toLocaleDateString("en-GB", { dateStyle: "long" });
  const fate = {
    open: "Unless it starts, it is removed",
    playing: "At the latest, it ends",
    finished: "It is removed, with its replays,",
  };
  return (
    <>
      <h2>Rules</h2>
      <Terms
        {...info}
        awaySeconds={info.noShowSeconds}
        verified
        watchable
        viewer={null}
        starter="First moves are shared out evenly."
      />
      <details class="guide">
        <summary>Draws, ties, no-shows and late comers</summary>
        <dl class="rules-of-play">
          {rulesOfPlay(info).map(([subject, rule]) => (
            <div key={subject}>
              <dt>{subject}</dt>
              <dd>{rule}</dd>
            </div>
          ))}
        </dl>
      </details>
      <p class="muted">
        {fate[info.phase]} on {day}.
      </p>
    </>
  );
}
