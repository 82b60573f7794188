import { useEffect, useState } from "preact/hooks";
import type { Command } from "../protocol";
import type { Table } from "../table/table";

// On a sound connection the answer has come by then, and nothing need flash by.
const LATE_MS = 700;

/** What the player has asked for. The page's own answers to shots are not among them. */
const NAMES: Partial<Record<Command["type"], string>> = {
  READY: "“Ready”",
  FIRE: "your shot",
  DRAW: "your line",
  CHAT: "your message",
  RESIGN: "your resignation",
  REMATCH: "your offer of a rematch",
};

/** Says what is still on its way to the room, once that has taken a while. Otherwise it is empty. */
export function useLateSentence(table: Table): string {
  const commands = table.pending.value.filter(({ type }) => NAMES[type]);
  const [oldest] = commands;
  const [late, setLate] = useState<Command>();
  useEffect(() => {
    const timer = oldest && setTimeout(() => setLate(oldest), LATE_MS);
    return () => clearTimeout(timer);
  }, [oldest]);
  const names = new Set(commands.map(({ type }) => NAMES[type]));
  return oldest && oldest === late ? `Still sending ${[...names].join(" and ")}…` : "";
}
