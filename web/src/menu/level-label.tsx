import { titleOf } from "./choices";

/** What a level's button shows: a stripe for each rank, its name and its note. */
export function LevelLabel({ level, rank, note }: { level: string; rank: number; note?: string }) {
  const stripes = Math.min(rank + 1, 4);
  return (
    <>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={`M4 ${16.75 - 2.25 * stripes}${"l8-5 8 5m-16 4.5".repeat(stripes)}`} />
      </svg>
      <strong>{titleOf(level)}</strong> <span>{note}</span>
    </>
  );
}
