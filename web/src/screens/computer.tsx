import { useEffect } from "preact/hooks";
import { Link, useLocation } from "wouter-preact";
import { isLocalLevel } from "../games/naval/ai/strategies";
import type { Level } from "../protocol";
import { hostRoom } from "../table/seating";
import { chosenName } from "../widgets/name-field";
import { ErrorPage, Page } from "../widgets/page";
import { useRequest } from "../widgets/use-request";

/** Starts a game by its standard rules against the AI service, which knows what games and levels there are. */
export function ComputerScreen({ game, level }: { game: string; level: string }) {
  const [, navigate] = useLocation();
  const { run, problem } = useRequest();
  const launch = () =>
    void run(
      () => hostRoom({ game: game.toLowerCase(), ai: level.toLowerCase() as Level, name: chosenName() }),
      (path) => navigate(path, { replace: true }),
    );
  useEffect(launch, []);

  if (!problem) return <Page title="Setting sail…" />;
  const onDevice = game.toLowerCase() === "classic" && isLocalLevel(level.toLowerCase());
  const remedy = problem.type === "bad-request" ? undefined : { label: "Try again", run: launch };
  return (
    <ErrorPage title="The game could not start" remedy={remedy}>
      {problem.message} {onDevice && <Link href={`/single/${level}`}>Play this level on your device</Link>}
    </ErrorPage>
  );
}
