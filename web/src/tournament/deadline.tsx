import type { TournamentInfo } from "../protocol";
import { TimeLeft } from "../room/timer";

/** Counts down to the next match that will be lost by a no-show. */
export function NoShowClock({ info }: { info: TournamentInfo }) {
  const due = Math.min(...info.matches.map(({ deadline }) => deadline ?? Infinity));
  const left = due - Date.now();
  // Outside these bounds an outage has put it off, or this device's clock is wrong.
  if (!(left > 0 && left <= (info.noShowSeconds + 5) * 1000)) return null;
  return (
    <p class="muted">
      Those who are not here have <TimeLeft clock={Date} due={due} /> to turn up.
    </p>
  );
}
