import { useLayoutEffect } from "preact/hooks";
import { Link } from "wouter-preact";
import { gameFor } from "../games/registry";
import type { TournamentInfo } from "../protocol";
import { findRoomCode } from "../protocol/room-code";
import { IncompleteLink } from "../screens/join";
import { WatchScreen } from "../screens/watch";
import { ErrorPage, Page, UnknownGame } from "../widgets/page";
import { Overview } from "./overview";
import { acceptPlace, placeIn } from "./places";
import { Projector } from "./projector";
import { useScreenOn } from "./use-screen-on";
import { type Followed, useEntrant, useTournament } from "./use-tournament";
import { ownSentence, rowOf } from "./wording";

interface Address {
  /** "screen" for the projector, or "watch" with a room. */
  view?: string;
  room?: string;
}

export function TournamentScreen({ typed, ...address }: Address & { typed: string }) {
  const code = findRoomCode(typed);
  return code ? <Following code={code} {...address} /> : <IncompleteLink />;
}

function Following({ code, view, room }: Address & { code: string }) {
  useLayoutEffect(() => {
    const accept = () => acceptPlace(code);
    accept();
    addEventListener("hashchange", accept);
    return () => removeEventListener("hashchange", accept);
  }, []);
  const followed = useTournament(code);
  const { info, problem, refresh } = followed;
  useScreenOn(info?.phase !== "finished");

  if (problem?.type === "no-such-room")
    return <ErrorPage title="No such tournament">{problem.message}</ErrorPage>;
  if (!info)
    return <Page title="Finding the tournament…">{problem && <p role="alert">{problem.message}</p>}</Page>;
  if (!gameFor(info)) return <UnknownGame />;
  const trouble = problem ? "Reconnecting. Nothing is lost meanwhile." : undefined;
  // An organiser who plays must not have their fleet shown on the wall.
  if (view === "screen") return <Projector info={info} trouble={trouble} />;
  return (
    <>
      <InLine code={code} followed={followed} />
      {room ? (
        <Watching info={info} room={room} />
      ) : (
        <Overview info={info} refresh={refresh} trouble={trouble} />
      )}
    </>
  );
}

function InLine({ code, followed }: { code: string; followed: Followed }) {
  useEntrant(code, followed);
  return null;
}

function Watching({ info, room }: { info: TournamentInfo; room: string }) {
  const own = rowOf(info, placeIn(info.code).id);
  return (
    <>
      <nav class="notice way-back" aria-label="Tournament">
        <Link href={`/t/${info.code}`}>Back to the tournament</Link> {own && ownSentence(info, own)}
      </nav>
      <WatchScreen typed={room} />
    </>
  );
}
