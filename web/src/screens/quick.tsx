import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { useLocation } from "wouter-preact";
import { offers } from "../menu/choices";
import { findMatch } from "../net/api";
import { catalog, loadCatalog } from "../net/catalog";
import { asProblem, type Problem, unreachable } from "../net/problem";
import { Radar, SEEKING } from "../room/seeking";
import { Terms } from "../room/terms";
import { resumeSeat } from "../table/online";
import { keepTicket } from "../table/saved-seat";
import { chosenName, NameField } from "../widgets/name-field";
import { ErrorPage, Page, RELOAD, UnknownGame } from "../widgets/page";

// The server's, for every quick match.
const TURN_SECONDS = 60;

/** Says what a quick match means before it asks for one. */
export function QuickScreen({ game }: { game: string }) {
  const [isSearching, setIsSearching] = useState(false);
  const [isAnswered, setIsAnswered] = useState(false);
  useEffect(() => void loadCatalog().then(() => setIsAnswered(true)), []);
  const info = offers.value.find((offer) => offer.game === game.toLowerCase());

  if (!info && !isAnswered) return <Page title="Quick match" />;
  if (!info && catalog.value.length === 0) {
    return (
      <ErrorPage title="Quick match" remedy={RELOAD}>
        {unreachable().message}
      </ErrorPage>
    );
  }
  if (!info && catalog.value.some((listed) => listed.game === game.toLowerCase())) return <UnknownGame />;
  if (!info) return <ErrorPage title="Quick match">This server has no such game.</ErrorPage>;
  if (isSearching) return <Search game={info.game} />;

  function search(event: Event) {
    event.preventDefault();
    setIsSearching(true);
  }

  return (
    <Page title="Quick match">
      <p>Play a stranger who also wants a game of {info.title}.</p>
      <Terms rules={info.rules} turnSeconds={TURN_SECONDS} verified watchable={false} />
      <form class="quick-form" onSubmit={search}>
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
        if (isWanted) navigate(keepTicket(ticket, { seeking: true }), { replace: true });
        // The player has gone meanwhile, and a stranger must not be left to wait for this seat.
        else resumeSeat({ ...ticket, closed: false, secret: null, seeking: true }).close();
      },
      (error) => setProblem(asProblem(error)),
    );
    return () => {
      isWanted = false;
    };
  }, [problem]);

  if (problem) {
    return (
      <ErrorPage title="No match could be made" remedy={{ label: "Try again", run: () => setProblem(null) }}>
        {problem.message}
      </ErrorPage>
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
