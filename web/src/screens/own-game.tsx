import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Redirect, useLocation } from "wouter-preact";
import { pastGames } from "../history/store";
import { loadSeat, seatPath } from "../table/saved-seat";
import { ErrorPage } from "../widgets/page";

interface OwnGameProps {
  roomCode: string;
  /** What to show if this browser never played there. */
  children: ComponentChildren;
}

/** For an invitation that gives no seat, which may be because this browser has had one. */
export function OwnGameOr({ roomCode, children }: OwnGameProps) {
  const [, navigate] = useLocation();
  const [keptId, setKeptId] = useState<string | null>();
  useEffect(() => {
    void pastGames()
      .catch(() => [])
      .then((games) => setKeptId(games.find(({ id }) => id.includes(`-${roomCode}-`))?.id ?? null));
  }, []);

  const seats = ["guest", "host"].flatMap((seat) => loadSeat(roomCode, seat) ?? []);
  const open = seats.find(({ closed }) => !closed);
  if (open) return <Redirect to={seatPath(open)} replace />;
  const path = keptId ? `/history/${keptId}` : seats[0] && seatPath(seats[0]);
  if (!path) return keptId === null ? children : null;
  return (
    <ErrorPage title="This game is over" remedy={{ label: "See how it ended", run: () => navigate(path) }}>
      You had a seat in room {roomCode}. To play again, one of you hosts a new game.
    </ErrorPage>
  );
}
