/** Keeps a page up to date with its tournament, and an entrant in line for its next game. */

import { useEffect, useRef, useState } from "preact/hooks";
import { useLocation } from "wouter-preact";
import { asProblem, type Problem } from "../net/problem";
import { notifyOfTurn } from "../notifications";
import type { EntrantPlace, TournamentInfo } from "../protocol";
import { keepTicket, loadSeat } from "../table/saved-seat";
import { isVisible } from "../visibility";
import { usePolling } from "../widgets/use-polling";
import { forgetPlace, keepPlace, placeIn } from "./places";
import { ask } from "./requests";
import { gameOf, rowOf } from "./wording";

const POLL_MS = 1500;

// Its `watchToken` frees each later look from the limit on requests.
let latest: TournamentInfo | null = null;

export interface Followed {
  info: TournamentInfo | null;
  /** Why the last look failed. */
  problem: Problem | null;
  refresh(): void;
}

export function useTournament(code: string): Followed {
  const [info, setInfo] = useState<TournamentInfo | null>(null);
  const [problem, setProblem] = useState<Problem | null>(null);
  const turn = useRef({ isBusy: false, isWanted: false, isGone: false }).current;

  async function look() {
    const place = placeIn(code);
    const token = latest?.code === code ? latest.watchToken : (place.organiser ?? place.entrant);
    latest = await ask<TournamentInfo>("GET", `/${code}`, token);
    if (place.organiser || place.entrant) keepPlace(code, { title: latest.title, until: latest.expiresAt });
    setInfo(latest);
    setProblem(null);
  }

  /** One look at a time, so that answers cannot overtake each other. */
  function refresh() {
    turn.isWanted = turn.isBusy;
    if (turn.isBusy || turn.isGone) return;
    turn.isBusy = true;
    look()
      .catch((error) => {
        turn.isGone = asProblem(error).type === "no-such-room";
        if (turn.isGone) forgetPlace(code);
        setProblem(error);
      })
      .finally(() => {
        turn.isBusy = false;
        if (turn.isWanted) refresh();
      });
  }

  usePolling(() => void (turn.isBusy || refresh()), POLL_MS);
  return { info, problem, refresh };
}

/** An entrant is ready while this page is in view, and is taken to each game as its room opens. */
export function useEntrant(code: string, { info, refresh }: Followed): void {
  const [, navigate] = useLocation();
  const { entrant: token, id } = placeIn(code);

  async function say(isReady: boolean) {
    try {
      const place = await ask<EntrantPlace>(isReady ? "PUT" : "DELETE", `/${code}/ready`, token);
      keepPlace(code, { id: place.id });
      if (place.roomCode && !loadSeat(place.roomCode, place.seat ?? "")) refresh();
    } catch (error) {
      // Any other failure is made good after the next look.
      if (asProblem(error).type === "bad-token") keepPlace(code, { entrant: undefined, id: undefined });
    }
  }

  useEffect(() => {
    if (!info || !token) return;
    const [status, match] = [rowOf(info, id)?.status, gameOf(info, id)];
    if (match?.roomCode) {
      const seat = match.host === id ? "host" : "guest";
      const path = keepTicket({ roomCode: match.roomCode, seat, token }, { tournament: code });
      if (loadSeat(match.roomCode, seat)?.closed) return;
      navigate(path, { replace: true });
    } else if (!status || status === (isVisible.value ? "wanted" : "ready")) void say(isVisible.value);
    if (status === "wanted") notifyOfTurn(`/t/${code}`, "your next opponent");
  }, [info, token, id, isVisible.value]);

  // A page that is closed, or left for another screen, takes no further look.
  const stepAway = useRef(() => {});
  stepAway.current = () => {
    const status = info && rowOf(info, id)?.status;
    if (token && (status === "wanted" || status === "ready")) void say(false);
  };
  useEffect(() => {
    const leave = () => stepAway.current();
    addEventListener("pagehide", leave);
    return () => {
      removeEventListener("pagehide", leave);
      leave();
    };
  }, []);
}
