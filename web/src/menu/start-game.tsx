/** The ways to start the chosen game. */

import { useState } from "preact/hooks";
import { Link, useLocation } from "wouter-preact";
import { get } from "../net/api";
import { isOnline, isServerSilent } from "../net/reachability";
import type { Level, MatchQueues } from "../protocol";
import { hostRoom } from "../table/seating";
import { isVisible } from "../visibility";
import { chosenName, NameField } from "../widgets/name-field";
import { usePolling } from "../widgets/use-polling";
import { useRequest } from "../widgets/use-request";
import { type Offer, roomRequest } from "./choices";
import { LevelLabel } from "./level-label";

interface StartProps {
  offer: Offer;
  editRules?(): void;
}

function useOpening({ offer, editRules }: StartProps) {
  const [, navigate] = useLocation();
  const { run, isBusy, problem } = useRequest();
  const open = (ai?: string) =>
    void run(
      () => hostRoom({ ...roomRequest(offer), name: chosenName(), ai: ai as Level | undefined }),
      (path) => navigate(path),
    );
  const notice = problem && (
    <div class="notice refusal" ref={(shown) => shown?.scrollIntoView({ block: "nearest" })}>
      <p role="alert">{problem.message}</p>
      {problem.type === "bad-request" && editRules && (
        <button type="button" onClick={editRules}>
          Change the rules
        </button>
      )}
    </div>
  );
  return { open, isBusy, notice };
}

export function HostForm(props: StartProps) {
  const { open, isBusy, notice } = useOpening(props);
  function host(event: Event) {
    event.preventDefault();
    open();
  }
  return (
    <form class="form-row" onSubmit={host}>
      <NameField />
      <button type="submit" class="primary" aria-busy={isBusy}>
        Host a game
      </button>
      {notice}
    </form>
  );
}

// Few wait for a stranger for long.
const WAITING_POLL_MS = 5000;

export function QuickMatchLink({ offer }: StartProps) {
  const [queues, setQueues] = useState<MatchQueues | null>(null);
  usePolling(() => {
    if (!isOnline.value || isServerSilent.value || !isVisible.value) setQueues(null);
    else get<MatchQueues>("matches").then(setQueues, () => setQueues(null));
  }, WAITING_POLL_MS);
  const count = queues?.waiting?.[offer.game];
  const waiting = count === undefined ? "" : count === 0 ? ": none waiting" : `: ${count} waiting`;
  return (
    <Link href={`/quick/${encodeURIComponent(offer.game)}`} class="button mode">
      <strong>Quick match</strong> <span>Play a stranger{waiting}</span>
    </Link>
  );
}

/** The levels of the AI service. */
export function ServiceLevels(props: StartProps) {
  const { open, isBusy, notice } = useOpening(props);
  const { levels, setup } = props.offer;
  return (
    <>
      <div class="levels">
        {levels.map((level, rank) => (
          <button key={level} type="button" class="level" aria-busy={isBusy} onClick={() => open(level)}>
            <LevelLabel level={level} rank={rank} note={setup.levelNotes[level]} />
          </button>
        ))}
      </div>
      {notice}
    </>
  );
}
