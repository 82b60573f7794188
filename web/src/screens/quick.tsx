import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Link, useLocation } from "wouter-preact";
import { offers } from "../menu/choices";
import { catalog, loadCatalog } from "../net/catalog";
import { asProblem, type Problem, unreachable } from "../net/problem";
import { FELL_THROUGH, Radar, SEEKING } from "../room/seeking";
import { Terms } from "../room/terms";
import { isAsking, MatchRequest } from "../table/matching";
import { resumeSeat } from "../table/online";
import { seatPath } from "../table/saved-seat";
import { chosenName, NameField } from "../widgets/name-field";
import { ErrorPage, Page, RELOAD, UnknownGame } from "../widgets/page";

// The server's, for every quick match.
const TURN_SECONDS = 60;

/** Says what a quick match means before it asks for one. */
export function QuickScreen({ game }: { game: string }) {
  const [isSearching, setIsSearching] = useState(() => isAsking(game.toLowerCase()));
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
      <p>Play a stranger who also wants a game of {info.title}, by its standard rules.</p>
      <Terms
        game={info.game}
        viewer={null}
        quickMatch
        rules={info.rules}
        turnSeconds={TURN_SECONDS}
        verified
        watchable={false}
      />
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
export function Search({ game, after }: { game: string; after?: string }) {
  const [, navigate] = useLocation();
  const [problem, setProblem] = useState<Problem | null>(null);
  const [request] = useState(() => new MatchRequest(game, after));
  const stage = useRef<"asking" | "seated" | "gone">("asking");

  useLayoutEffect(() => {
    if (problem) return;
    request.ask(chosenName()).then(
      (ticket) => {
        if (stage.current === "gone") {
          // Too late for the withdrawal, or its gateway does not know of such a thing.
          resumeSeat({ ...ticket, closed: false, secret: null, seeking: true }).close();
          return;
        }
        stage.current = "seated";
        navigate(seatPath(ticket), { replace: true });
      },
      (error) => setProblem(asProblem(error)),
    );
  }, [problem]);
  // Even a request that failed may have taken a seat, at which a stranger must not be left to wait.
  useLayoutEffect(
    () => () => {
      if (stage.current === "asking") request.withdraw();
      stage.current = "gone";
    },
    [],
  );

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
      {after && <p class="notice">{FELL_THROUGH}</p>}
      <Link href="/" class="button" replace>
        Cancel
      </Link>
    </Page>
  );
}
