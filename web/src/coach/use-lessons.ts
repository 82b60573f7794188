import { useEffect, useState } from "preact/hooks";
import { type Family, familyOf } from "../games/known-rules";
import { lineCoach } from "../games/line/coach";
import { navalCoach } from "../games/naval/coach";
import type { Seat } from "../protocol";
import type { Room } from "../table/room";
import type { Coach, Lesson, Summary } from "./coach";

const COACHES: Record<Family, Coach> = { naval: navalCoach, line: lineCoach };
// Short enough that a tap is answered at once, and long enough that drawing the page takes little of the time.
const THINKING_MS = 60;

export interface Lessons {
  /** Those that are ready. */
  all: readonly Lesson[];
  /** Null until all are. */
  summaryOf: ((seat: Seat) => Summary) | null;
}

const NONE: Lessons = { all: [], summaryOf: null };

/** The coach's view of `ended`, a room at the end of a round. It grows while the page stays responsive. */
export function useLessons(ended: Room | null): Lessons {
  const [found, setFound] = useState({ ended, ...NONE });
  useEffect(() => {
    const family = ended && familyOf(ended.opened);
    if (!family) return;
    const coach = COACHES[family];
    const work = coach.lessons(ended)[Symbol.iterator]();
    const all: Lesson[] = [];
    const summaryOf = (seat: Seat) =>
      coach.sumUp(all.filter(({ mover }) => mover === seat).sort((a, b) => a.after - b.after));

    function think() {
      const until = performance.now() + THINKING_MS;
      while (performance.now() < until) {
        const { done, value } = work.next();
        if (done) return setFound({ ended, all, summaryOf });
        if (value) all.push(value);
      }
      setFound({ ended, all, summaryOf: null });
      timer = setTimeout(think);
    }
    let timer = setTimeout(think);
    return () => clearTimeout(timer);
  }, [ended]);
  return found.ended === ended ? found : NONE;
}
