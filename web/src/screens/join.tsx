import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Link, Redirect, useLocation } from "wouter-preact";
import { gameWith } from "../games/registry";
import { lookUpRoom, takeSeat } from "../net/api";
import type { RoomInfo } from "../protocol";
import { findRoomCode } from "../protocol/room-code";
import { keepTicket, loadSeat, seatPath } from "../table/saved-seat";
import { chosenName, NameField } from "../widgets/name-field";
import { DeadEnd, Page, UnknownGame } from "../widgets/page";
import { useRequest } from "../widgets/use-request";

export function JoinScreen({ typed }: { typed: string }) {
  const roomCode = findRoomCode(typed);
  if (!roomCode) {
    return (
      <DeadEnd title="This link is incomplete">
        It holds no room code. Ask your friend to send it again.
      </DeadEnd>
    );
  }
  const saved = loadSeat(roomCode, "guest");
  return saved && !saved.closed ? <Redirect to={seatPath(saved)} replace /> : <LookUp roomCode={roomCode} />;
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
      <DeadEnd title="No such room">
        Room {roomCode} has closed, or the code is mistyped. Ask your friend for a new link.
      </DeadEnd>
    );
  }
  if (problem) {
    return (
      <DeadEnd title="The room could not be found" remedy={{ label: "Try again", run: lookUp }}>
        {problem.message}
      </DeadEnd>
    );
  }
  return info.value ? <Invitation info={info.value} /> : <Page title="Finding the room…" />;
}

function Invitation({ info }: { info: RoomInfo }) {
  const [, navigate] = useLocation();
  const { run, isBusy, problem } = useRequest();
  const hosted = loadSeat(info.roomCode, "host");
  const game = gameWith(info.rules);

  function join(event: Event) {
    event.preventDefault();
    void run(
      () => takeSeat(info.roomCode, chosenName()),
      (ticket) => navigate(keepTicket(ticket), { replace: true }),
    );
  }

  if (!info.freeSeat && hosted) return <Redirect to={seatPath(hosted)} replace />;
  if (!info.freeSeat || problem?.type === "seat-taken") {
    return (
      <DeadEnd title="This room is full">Both seats are taken. You can host a game of your own.</DeadEnd>
    );
  }
  if (!game) return <UnknownGame />;
  return (
    <Page title="You are invited">
      <p>
        <bdi>{info.names.host || "A friend"}</bdi> is waiting in room <strong>{info.roomCode}</strong>.
      </p>
      <p class="muted">
        {game.describe(info.rules)}
        {info.turnSeconds ? ` Each turn has ${info.turnSeconds} seconds.` : ""}
        {info.verified && " The result is verified, so your fleet is shown when the game ends."}
        {info.watchable && " Anyone with the code can watch."}
      </p>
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
      {hosted && (
        <p>
          You opened this room yourself. <Link href={seatPath(hosted)}>Return to your seat as host</Link>.
        </p>
      )}
    </Page>
  );
}
