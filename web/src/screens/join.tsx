import { useSignal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { Link, Redirect, useLocation } from "wouter-preact";
import { gameFor } from "../games/registry";
import { lookUpRoom } from "../net/api";
import type { RoomInfo } from "../protocol";
import { findRoomCode } from "../protocol/room-code";
import { Terms } from "../room/terms";
import { loadSeat, seatPath } from "../table/saved-seat";
import { isJoining, joinRoom } from "../table/seating";
import { chosenName, NameField } from "../widgets/name-field";
import { ErrorPage, Page, UnknownGame } from "../widgets/page";
import { useRequest } from "../widgets/use-request";
import { OwnGameOr } from "./own-game";

export function JoinScreen({ typed }: { typed: string }) {
  const roomCode = findRoomCode(typed);
  if (!roomCode) return <IncompleteLink />;
  const saved = loadSeat(roomCode, "guest");
  return saved && !saved.closed ? <Redirect to={seatPath(saved)} replace /> : <LookUp roomCode={roomCode} />;
}

export function IncompleteLink() {
  return (
    <ErrorPage title="This link is incomplete">
      It holds no room code. Ask your friend to send it again.
    </ErrorPage>
  );
}

/** Only looks: a link preview, or a change of mind, must not take the seat. */
function LookUp({ roomCode }: { roomCode: string }) {
  const info = useSignal<RoomInfo | null>(null);
  const { run, problem } = useRequest();
  const lookUp = () =>
    void run(
      () => lookUpRoom(roomCode),
      (found) => {
        info.value = found;
      },
    );
  useEffect(lookUp, []);

  if (problem?.type === "no-such-room") {
    return (
      <OwnGameOr roomCode={roomCode}>
        <ErrorPage title="No such room">
          Room {roomCode} has closed, or the code is mistyped. Ask your friend for a new link.
        </ErrorPage>
      </OwnGameOr>
    );
  }
  if (problem) {
    return (
      <ErrorPage title="The room could not be found" remedy={{ label: "Try again", run: lookUp }}>
        {problem.message}
      </ErrorPage>
    );
  }
  return info.value ? <Invitation info={info.value} /> : <Page title="Finding the room…" />;
}

function Invitation({ info }: { info: RoomInfo }) {
  const [, navigate] = useLocation();
  const { run, isBusy, problem } = useRequest();
  const hosted = loadSeat(info.roomCode, "host");
  const game = gameFor(info);

  // The seat may be this browser's own, from a request whose answer never came.
  const [mayBeOurs] = useState(() => !info.freeSeat && isJoining(info.roomCode));
  useEffect(() => {
    if (mayBeOurs) join();
  }, []);

  function join(event?: Event) {
    event?.preventDefault();
    void run(
      () => joinRoom(info.roomCode, chosenName()),
      (path) => navigate(path, { replace: true }),
    );
  }

  const isTaken = !info.freeSeat && !mayBeOurs;
  if (isTaken || problem?.type === "seat-taken") {
    const watch = { label: "Watch the game", run: () => navigate(`/watch/${info.roomCode}`) };
    const full = (
      <ErrorPage title="This room is full" remedy={info.watchable ? watch : undefined}>
        Both seats are taken. You can {info.watchable && "watch, or "}host a game of your own.
      </ErrorPage>
    );
    return isTaken ? <OwnGameOr roomCode={info.roomCode}>{full}</OwnGameOr> : full;
  }
  if (!game) return <UnknownGame />;
  return (
    <Page title="You are invited">
      <p>
        <bdi>{info.names.host || "A friend"}</bdi> is waiting in room <strong>{info.roomCode}</strong>.
      </p>
      <Terms {...info} viewer="guest" />
      <form class="form-row" onSubmit={join}>
        <NameField />
        <button type="submit" class="primary" aria-busy={isBusy}>
          {isBusy ? "Joining…" : "Join game"}
        </button>
        {problem && (
          <p class="notice" role="alert">
            {problem.message}
          </p>
        )}
      </form>
      {info.watchable && (
        <p>
          <Link href={`/watch/${info.roomCode}`}>Watch instead</Link>, and leave the seat free.
        </p>
      )}
      {hosted && (
        <p>
          You opened this room yourself. <Link href={seatPath(hosted)}>Return to your seat as host</Link>.
        </p>
      )}
    </Page>
  );
}
