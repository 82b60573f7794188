import { useMemo } from "preact/hooks";
import type { TournamentInfo } from "../protocol";
import { TimeLeft } from "../room/timer";
import { steadyNow } from "../steady-clock";

/** Counts down to the next match that will be lost by a no-show. */
export function NoShowClock({ info: { matches, now } }: { info: TournamentInfo }) {
  const skewMs = useMemo(() => (now ?? 0) - steadyNow(), [now]);
  const due = Math.min(...matches.map(({ deadline }) => deadline ?? Infinity));
  // If it has passed, an outage has put it off.
  if (!now || due <= now) return null;
  return (
    <p class="muted">
      Those who are not here have <TimeLeft clock={{ now: () => steadyNow() + skewMs }} due={due} /> to turn
      up.
    </p>
  );
}
