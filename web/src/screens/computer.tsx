import { useEffect } from "preact/hooks";
import { useLocation } from "wouter-preact";
import { openRoom } from "../net/api";
import type { Level } from "../protocol";
import { keepTicket } from "../table/saved-seat";
import { chosenName } from "../widgets/name-field";
import { ErrorPage, Page } from "../widgets/page";
import { useRequest } from "../widgets/use-request";

/** Starts a game by its standard rules against the AI service, which knows what games and levels there are. */
export function ComputerScreen({ game, level }: { game: string; level: string }) {
  const [, navigate] = useLocation();
  const { run, problem } = useRequest();
  const launch = () =>
    void run(
      () => openRoom({ game: game.toLowerCase(), ai: level.toLowerCase() as Level, name: chosenName() }),
      (ticket) => navigate(keepTicket(ticket), { replace: true }),
    );
  useEffect(launch, []);

  if (!problem) return <Page title="Setting sail…" />;
  const remedy = problem.type === "bad-request" ? undefined : { label: "Try again", run: launch };
  return (
    <ErrorPage title="The game could not start" remedy={remedy}>
      {problem.message}
    </ErrorPage>
  );
}
