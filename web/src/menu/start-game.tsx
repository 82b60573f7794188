/** The ways to start the chosen game. */

import { useState } from "preact/hooks";
import { Link, useLocation } from "wouter-preact";
import { isLocalLevel } from "../games/naval/ai/strategies";
import { get } from "../net/api";
import { Problem } from "../net/problem";
import { isOnline, isServerSilent } from "../net/reachability";
import type { Level, MatchQueues } from "../protocol";
import { hostRoom } from "../table/seating";
import { isVisible } from "../visibility";
import { chosenName, NameField } from "../widgets/name-field";
import { usePolling } from "../widgets/use-polling";
import { useRequest } from "../widgets/use-request";
import { Changes, WithoutChanges } from "./changes";
import { faultOf, type Offer, roomRequest } from "./choices";
import { LevelLabel } from "./level-label";

interface StartProps {
  offer: Offer;
  /** Without it the rules are out of sight, and so the game is played by its standard ones. */
  editRules?(): void;
}

function useOpening({ offer, editRules }: StartProps) {
  const [, navigate] = useLocation();
  const { run, isBusy, problem } = useRequest();
  const request = editRules ? roomRequest(offer) : { game: offer.game };
  // A refusal is of the rules as they were, and goes when they change.
  const [asked, setAsked] = useState("");
  function open(ai?: string) {
    setAsked(JSON.stringify(request));
    void run(
      async () => {
        const fault = editRules && faultOf(offer);
        if (fault) throw new Problem("bad-request", fault);
        return hostRoom({ ...request, name: chosenName(), ai: ai as Level | undefined });
      },
      (path) => navigate(path),
    );
  }
  const notice = problem && asked === JSON.stringify(request) && (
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
      <strong>Quick match</strong> <span>Play a stranger{waiting}</span> <WithoutChanges offer={offer} />
    </Link>
  );
}

/** The levels of the AI service. While that is out of reach, those that this device can play lead there. */
export function ServiceLevels(props: StartProps) {
  const { open, isBusy, notice } = useOpening(props);
  const { offer, editRules } = props;
  const isOnDevice = editRules && offer.game === "classic" && (!isOnline.value || isServerSilent.value);
  return (
    <>
      {isOnDevice ? <WithoutChanges offer={offer} /> : editRules && <Changes offer={offer} />}
      <div class="levels">
        {offer.levels.map((level, rank) =>
          isOnDevice && isLocalLevel(level) ? (
            <Link key={level} href={`/single/${level}`} class="button level">
              <LevelLabel level={level} rank={rank} note="On this device" />
            </Link>
          ) : (
            <button key={level} type="button" class="level" aria-busy={isBusy} onClick={() => open(level)}>
              <LevelLabel
                level={level}
                rank={rank}
                note={isOnDevice ? "Needs the server" : offer.setup.levelNotes[level]}
              />
            </button>
          ),
        )}
      </div>
      {notice}
    </>
  );
}
