import { useEffect } from "preact/hooks";
import { Link, useLocation } from "wouter-preact";
import { openRoom } from "../net/api";
import type { Level } from "../protocol";
import { keepTicket } from "../table/saved-seat";
import { chosenName } from "../widgets/name-field";
import { DeadEnd, Page } from "../widgets/page";
import { useRequest } from "../widgets/use-request";

const LEVELS: Record<Level, { title: string; habit: string }> = {
  easy: { title: "Easy", habit: "Fires at random" },
  medium: { title: "Medium", habit: "Follows up its hits" },
  hard: { title: "Hard", habit: "Works out the odds" },
};

function isLevel(text: string): text is Level {
  return Object.hasOwn(LEVELS, text);
}

export function Levels() {
  return (
    <div class="levels">
      {Object.entries(LEVELS).map(([level, { title, habit }], rank) => (
        <Link key={level} href={`/single/${level}`} class="button level">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d={`M4 ${14.5 - 2.5 * rank}${"l8-5 8 5m-16 5".repeat(rank + 1)}`} />
          </svg>
          <strong>{title}</strong>
          <span>{habit}</span>
        </Link>
      ))}
    </div>
  );
}

export function LevelsScreen() {
  return (
    <Page title="Play the computer">
      <Levels />
    </Page>
  );
}

export function SingleScreen({ level }: { level: string }) {
  const wanted = level.toLowerCase();
  return isLevel(wanted) ? <Launch level={wanted} /> : <LevelsScreen />;
}

function Launch({ level }: { level: Level }) {
  const [, navigate] = useLocation();
  const { run, problem } = useRequest();
  const launch = () =>
    void run(
      () => openRoom({ ai: level, name: chosenName() }),
      (ticket) => navigate(keepTicket(ticket), { replace: true }),
    );
  useEffect(launch, []);

  if (!problem) return <Page title="Setting sail…" />;
  return (
    <DeadEnd title="The game could not start" remedy={{ label: "Try again", run: launch }}>
      {problem.message}
    </DeadEnd>
  );
}
