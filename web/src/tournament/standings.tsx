import type { ComponentChild } from "preact";
import type { TournamentInfo, TournamentStanding } from "../protocol";
import { range } from "../widgets/choice";
import { outcome, roundName, rowOf } from "./wording";

const STATUSES: Record<string, string> = { wanted: "not here", playing: "playing", withdrawn: "withdrawn" };

export function EntrantName({ row }: { row: TournamentStanding }) {
  return (
    <>
      <bdi>{row.name}</bdi>{" "}
      {row.kind !== "person" && <small class="kind">{row.kind === "ai" ? "AI" : "bot"}</small>}
    </>
  );
}

interface StandingsProps {
  info: TournamentInfo;
  rows?: TournamentStanding[];
  ownId?: number;
}

export function Standings({ info, rows = info.standings, ownId }: StandingsProps) {
  return (
    <table class="standings" aria-label="Standings">
      <thead>
        <tr>
          {["Rank", "Name", "Played", "Won", "Points"].map((column) => (
            <th key={column}>{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.id} class={row.id === ownId ? "is-own" : undefined}>
            <td>{row.rank}</td>
            <th scope="row">
              <div>
                <EntrantName row={row} /> <small class="muted">{STATUSES[row.status]}</small>
              </div>
            </th>
            <td>{row.played}</td>
            <td>{row.won}</td>
            <td>{row.points}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Entrants({
  info,
  beside,
}: {
  info: TournamentInfo;
  beside?(row: TournamentStanding): ComponentChild;
}) {
  return (
    <ul class="entrants" aria-label="Entrants">
      {info.standings.map((row) => (
        <li key={row.id}>
          <span>
            <EntrantName row={row} />
          </span>
          {beside?.(row)}
        </li>
      ))}
    </ul>
  );
}

export function Bracket({ info }: { info: TournamentInfo }) {
  const rounds = info.matches.at(-1)?.round ?? 0;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it
    <section class="bracket" aria-label="Bracket" tabIndex={0}>
      {range(1, rounds).map((round) => (
        <div key={round}>
          <h3>{roundName(round, rounds)}</h3>
          <ul>
            {info.matches
              .filter((match) => match.round === round)
              .map((match) => (
                <li key={match.id} class={match.underWay ? "is-under-way" : undefined}>
                  {[match.host, match.guest].map((id, line) => {
                    const row = rowOf(info, id);
                    const look = match.decision && (id === match.winner ? "has-won" : "muted");
                    return (
                      <p key={line} class={look ?? undefined}>
                        {row ? <EntrantName row={row} /> : match.decision ? "bye" : "…"}
                      </p>
                    );
                  })}
                  <span class="sr-only">{outcome(info, match)}</span>
                </li>
              ))}
          </ul>
        </div>
      ))}
    </section>
  );
}
