/** A tournament's game leads back to its tournament. */

import { useEffect } from "preact/hooks";
import { Link, useLocation } from "wouter-preact";
import type { GameProps } from "../games/game";
import { loadSeat } from "../table/saved-seat";
import { isVisible } from "../visibility";

// Time to take the result in. The next opponent may be waiting.
const RESULT_MS = 10_000;

export function tournamentPath({ table, room }: GameProps): string | undefined {
  const code =
    table.seat && table.venue === "online" && loadSeat(room.opened.roomCode, table.seat)?.tournament;
  return code ? `/t/${code}` : undefined;
}

export function BackToTournament({ path }: { path: string }) {
  const [, navigate] = useLocation();
  useEffect(() => {
    const leaving = isVisible.value
      ? setTimeout(() => navigate(path, { replace: true }), RESULT_MS)
      : undefined;
    return () => clearTimeout(leaving);
  }, [isVisible.value]);
  return (
    <Link href={path} replace class="button primary">
      Back to the tournament
    </Link>
  );
}
