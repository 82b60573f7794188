import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { useLocation } from "wouter-preact";
import { findMatch, listGames } from "../net/api";
import { asProblem, type Problem } from "../net/problem";
import type { GameInfo } from "../protocol/generated";
import { Radar, SEEKING } from "../room/seeking";
import { Terms } from "../room/terms";
import { resumeSeat } from "../table/online";
import { keepTicket } from "../table/saved-seat";
import { chosenName, NameField } from "../widgets/name-field";
import { DeadEnd, Page } from "../widgets/page";
import { useRequest } from "../widgets/use-request";

// The server's, for every quick match.
const TURN_SECONDS = 60;

/** Says what a quick match means before it asks for one. */
export function QuickScreen({ game }: { game: string }) {
  const [isSearching, setIsSearching] = useState(false);
  const [games, setGames] = useState<GameInfo[] | null>(null);
  const { run, problem } = useRequest();
  const load = () => void run(listGames, setGames);
  useEffect(load, []);
  const info = games?.find((offered) => offered.game === game.toLowerCase());

  if (problem) {
    return (
      <DeadEnd title="Quick match" remedy={{ label: "Try again", run: load }}>
        {problem.message}
      </DeadEnd>
    );
  }
  if (!games) return <Page title="Quick match" />;
  if (!info) return <DeadEnd title="Quick match">This server has no such game.</DeadEnd>;
  if (isSearching) return <Search game={info.game} />;

  function search(event: Event) {
    event.preventDefault();
    setIsSearching(true);
  }

  return (
    <Page title="Quick match">
      <p>Play a stranger who wants the same game.</p>
      <Terms rules={info.rules} turnSeconds={TURN_SECONDS} verified watchable={false} />
      <form class="form-row" onSubmit={search}>
        <NameField />
        <button type="submit" class="primary">
          Find an opponent
        </button>
      </form>
    </Page>
  );
}

/** Asks for a match, and moves on to the seat that it is given. */
export function Search({ game }: { game: string }) {
  const [, navigate] = useLocation();
  const [problem, setProblem] = useState<Problem | null>(null);

  useLayoutEffect(() => {
    if (problem) return;
    let isWanted = true;
    findMatch(game, chosenName()).then(
      (ticket) => {
        if (isWanted) navigate(keepTicket(ticket, true), { replace: true });
        // The player has gone meanwhile, and a stranger must not be left to wait for this seat.
        else resumeSeat({ ...ticket, closed: false, secret: null, seeking: true }).standUp();
      },
      (error) => setProblem(asProblem(error)),
    );
    return () => {
      isWanted = false;
    };
  }, [problem]);

  if (problem) {
    return (
      <DeadEnd title="No match could be made" remedy={{ label: "Try again", run: () => setProblem(null) }}>
        {problem.message}
      </DeadEnd>
    );
  }
  return (
    <Page title={SEEKING}>
      <div class="seeking">
        <Radar />
      </div>
    </Page>
  );
}
