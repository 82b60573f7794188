import type { ComponentChild } from "preact";
import { Link } from "wouter-preact";
import type { MatchInfo, TournamentInfo } from "../protocol";
import { outcome, versus } from "./wording";

interface MatchesProps {
  info: TournamentInfo;
  matches: MatchInfo[];
  beside?(match: MatchInfo): ComponentChild;
}

/** Each with a link to its game under way, and to the replay of each earlier one. */
export function Matches({ info, matches, beside }: MatchesProps) {
  return (
    <ul class="matches">
      {matches.map((match) => (
        <li key={match.id}>
          <p>
            {versus(info, match)} <small class="muted">{outcome(info, match)}</small>
          </p>
          {match.games?.map((room, index, all) => (
            <Link
              key={room}
              class="button quiet"
              href={room === match.roomCode ? `/t/${info.code}/watch/${room}` : `/replay/${room}`}
            >
              {room === match.roomCode ? "Watch" : all.length > 1 ? `Replay ${index + 1}` : "Replay"}
            </Link>
          ))}
          {beside?.(match)}
        </li>
      ))}
    </ul>
  );
}
