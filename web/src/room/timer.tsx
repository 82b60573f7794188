import { useEffect, useState } from "preact/hooks";
import type { TimeLimit } from "../protocol";
import type { Limit } from "../table/limits";
import { minutesAndSeconds, timeLeft } from "./durations";

const URGENT_MS = 10_000;

/** Knows the referee's time, which limits are written in. */
interface Clock {
  now(): number;
}

/** That time, often enough that no second is skipped. */
export function useNow(clock: Clock): number {
  const [, redraw] = useState(0);
  useEffect(() => {
    const ticking = setInterval(() => redraw((ticks) => ticks + 1), 250);
    return () => clearInterval(ticking);
  }, []);
  return clock.now();
}

const PURPOSES: Record<TimeLimit, string> = {
  away: "to return",
  answer: "to answer",
  placing: "to place",
  turn: "to move",
  proof: "to prove",
  lifetime: "to finish",
  join: "to join",
};

export function Countdown({ limit: { kind, due }, now }: { limit: Limit; now: number }) {
  return (
    <span
      class={`timer clock ${due - now < URGENT_MS ? "is-urgent" : ""}`}
      role="timer"
      aria-label="Time left"
    >
      {timeLeft(due - now)} <small>{PURPOSES[kind]}</small>
    </span>
  );
}

export function TimeLeft({ clock, due }: { clock: Clock; due: number }) {
  return <span class="timer">{timeLeft(due - useNow(clock))}</span>;
}

export function Elapsed({ clock, since }: { clock: Clock; since: number }) {
  return <span class="timer">{minutesAndSeconds(useNow(clock) - since)}</span>;
}
