import { useEffect, useState } from "preact/hooks";
import type { Table } from "../table/table";
import { minutesAndSeconds } from "./wording";

const URGENT_MS = 10_000;

/** The referee's time, often enough that no second is skipped. */
function useNow(table: Table): number {
  const [, redraw] = useState(0);
  useEffect(() => {
    const ticking = setInterval(() => redraw((ticks) => ticks + 1), 250);
    return () => clearInterval(ticking);
  }, []);
  return table.now();
}

export function Countdown({ table, deadline }: { table: Table; deadline: number }) {
  const leftMs = deadline - useNow(table);
  return (
    <span class={`timer clock ${leftMs < URGENT_MS ? "is-urgent" : ""}`} role="timer" aria-label="Time left">
      {minutesAndSeconds(leftMs)}
    </span>
  );
}

export function Elapsed({ table, since }: { table: Table; since: number }) {
  return <span class="timer">{minutesAndSeconds(useNow(table) - since)}</span>;
}
