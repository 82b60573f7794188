/** What a tournament's pages say. */

import type { MatchInfo, TournamentInfo, TournamentStanding } from "../protocol";
import { duration } from "../room/durations";
import { isolated } from "../room/wording";

type Id = number | null | undefined;

export const FORMATS = { round_robin: "Round robin", knockout: "Knockout" };
const MOST_NAMED = 3;

export function rowOf(info: TournamentInfo, id: Id): TournamentStanding | undefined {
  return info.standings.find((row) => row.id === id);
}

export function nameOf(info: TournamentInfo, id: Id): string {
  return rowOf(info, id)?.name ?? "";
}

export function matchesOf(info: TournamentInfo, id: Id): MatchInfo[] {
  return info.matches.filter(({ host, guest }) => id && (host === id || guest === id));
}

export function gameOf(info: TournamentInfo, id: Id): MatchInfo | undefined {
  return matchesOf(info, id).find(({ underWay }) => underWay);
}

function listed(names: string[], type: "conjunction" | "disjunction"): string {
  const more = names.length - MOST_NAMED;
  const shown = more > 1 ? [...names.slice(0, MOST_NAMED), `${more} others`] : names;
  return new Intl.ListFormat("en-GB", { type }).format(shown.map(isolated));
}

export function versus(info: TournamentInfo, { host, guest }: MatchInfo): string {
  return `${isolated(nameOf(info, host))} v ${isolated(nameOf(info, guest))}`;
}

export function outcome(info: TournamentInfo, match: MatchInfo): string {
  const winner = isolated(nameOf(info, match.winner));
  const goesOn = winner && `: ${winner} goes on`;
  if (!match.decision) return match.underWay ? "Under way" : "To be played";
  const sentences: Record<string, string> = {
    draw: `Drawn${goesOn}`,
    void: `No result${goesOn}`,
    no_show: winner ? `${winner} won: no-show` : "Neither came",
    withdrawn: winner ? `${winner} won: withdrawal` : "Both withdrew",
    settled: `${winner} won: the organiser's decision`,
    bye: "Bye",
  };
  return sentences[match.decision] ?? `${winner} won`;
}

export function roundName(round: number, rounds: number): string {
  return ["Final", "Semi-finals", "Quarter-finals"][rounds - round] ?? `Round ${round}`;
}

/** How the whole tournament stands. */
export function headline(info: TournamentInfo): string {
  const { phase, standings, matches } = info;
  const real = matches.filter(({ decision }) => decision !== "bye");
  const decided = real.filter(({ decision }) => decision).length;
  if (phase === "open") return `${standings.length} entered so far`;
  if (phase !== "finished") return `${decided} of ${real.length} matches decided`;
  if (decided === 0) return "Ended before any result";
  const first = standings.filter(({ rank }) => rank === 1).map(({ name }) => name);
  const verb = first.length === 1 ? "wins" : "share first place";
  return `${info.endedEarly ? "Ended early. " : ""}${listed(first, "conjunction")} ${verb}`;
}

/** How one entrant stands, and whom it waits for. */
export function ownSentence(info: TournamentInfo, { id, status, rank }: TournamentStanding): string {
  if (status === "withdrawn") return "You are no longer in this tournament.";
  if (info.phase === "open") return "You are in. Keep this page open: it takes you to your first game.";
  if (info.phase === "finished") return `You finished in place ${rank} of ${info.standings.length}.`;
  if (status === "done") return "You have played all your matches.";
  if (status === "playing") {
    return gameOf(info, id)?.roomCode ? "Counting your game…" : "Waiting for the server to open your game…";
  }
  const left = matchesOf(info, id).filter(({ decision }) => !decision);
  const opponents = left.flatMap(({ host, guest }) => rowOf(info, host === id ? guest : host) ?? []);
  if (opponents.length > 0) {
    const playing = opponents.filter((row) => row.status === "playing");
    const names = listed(
      (playing.length > 0 ? playing : opponents).map(({ name }) => name),
      "disjunction",
    );
    return `Waiting for ${names} to ${playing.length > 0 ? "finish a game" : "turn up"}.`;
  }
  const feeder = feederOf(info, left[0]);
  return `Waiting for the winner of ${feeder?.host && feeder.guest ? versus(info, feeder) : "another match"}.`;
}

/** In a knockout, the undecided match whose winner goes on to this one. */
function feederOf({ matches }: TournamentInfo, match?: MatchInfo): MatchInfo | undefined {
  const first = match ? 2 * matches.indexOf(match) - matches.length - 1 : -1;
  return first < 0 ? undefined : matches.slice(first, first + 2).find(({ decision }) => !decision);
}

export function rulesOfPlay({ format, noShowSeconds }: TournamentInfo): [string, string][] {
  const wait = duration(noShowSeconds * 1000);
  if (format === "knockout") {
    return [
      ["Order", "The bracket is drawn by lot. Whoever has moved first less often starts."],
      ["Byes", "If the bracket is not full, the first in the draw skip the first round."],
      [
        "Draws",
        "A drawn game is played again, with the other starting. After three, or a game with no result, the earlier in the draw goes on.",
      ],
      ["Ties", "Those who go out in the same round share a place."],
      [
        "No-shows",
        `Once both players of a match are known, each has ${wait} to open this page, or loses. If both are missing, whoever was here last goes on, or else the earlier in the draw.`,
      ],
      ["Late comers", "Nobody can enter after the start."],
      ["Withdrawals", "The next opponent goes on without a game."],
    ];
  }
  return [
    [
      "Order",
      "Everyone meets everyone once, and starts half of their games. Any two who are free play at once, so there are no byes.",
    ],
    ["Draws", "A win is 1 point and a draw ½. A game with no result gives none."],
    [
      "Ties",
      "Equal points are split by the games between those players. If that is equal too, they share the place.",
    ],
    [
      "No-shows",
      `When nobody else can play, those who are missing have ${wait} to open this page. Then they lose each match that is left. Of two who are missing, whoever was here last wins.`,
    ],
    ["Late comers", "Anyone can enter until the end, and plays everyone."],
    [
      "Withdrawals",
      "Results stand, and the matches that are left go to the opponents. One who has had no game is struck out.",
    ],
  ];
}
