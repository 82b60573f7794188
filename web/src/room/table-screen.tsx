import { useSignal } from "@preact/signals";
import { Link } from "wouter-preact";
import type { GameProps } from "../games/game";
import { gameFor } from "../games/registry";
import { isSeeking, opposite } from "../table/room";
import type { Table } from "../table/table";
import { REVIEW } from "../widgets/later";
import { LaterScreen } from "../widgets/later-screen";
import { Bar, ErrorPage, Page, RELOAD, UnknownGame } from "../widgets/page";
import { Chat, ChatButton } from "./chat";
import { Details } from "./details";
import { ExitButton } from "./exit-button";
import { Invite } from "./invite";
import { useLateSentence } from "./pending";
import { Seeking } from "./seeking";
import { useSounds } from "./sound";
import { Status } from "./status";
import { useReplay } from "./use-replay";
import { Versus } from "./versus";
import { isKnownAction } from "./wording";

/** Any table, whatever feeds it. `onResume` takes the seat back from another tab. */
export function TableScreen({ table, onResume }: { table: Table; onResume?(): void }) {
  const room = table.room.value;
  const connection = table.connection.value;
  useSounds(table, room);

  if (connection.state === "ended" && connection.disconnection) {
    const resume = onResume && { label: "Play here", run: onResume };
    const remedies = { menu: undefined, reload: RELOAD, resume };
    return (
      <ErrorPage
        title={table.seat ? "Not at the table" : "Nothing to watch"}
        remedy={remedies[connection.disconnection.remedy]}
      >
        {connection.disconnection.sentence}
      </ErrorPage>
    );
  }
  if (room) return <RoomView table={table} room={room} />;
  return <Connecting table={table} />;
}

function Connecting({ table }: { table: Table }) {
  const connection = table.connection.value;
  const trouble = connection.state === "reconnecting" ? `${connection.sentence} Trying again.` : "";
  const late = useLateSentence(table);
  return (
    <Page title="Connecting…">
      <p role="status">{`${trouble} ${late}`.trim()}</p>
      <Link href="/" class="button">
        Back to the menu
      </Link>
    </Page>
  );
}

function RoomView({ table, room }: GameProps) {
  const isChatOpen = useSignal(false);
  const replay = useReplay(room);
  const game = gameFor(room.opened);
  const isAskedTheUnknown = table.seat && room.next?.seats.includes(table.seat) && !isKnownAction(room.next);
  if (!game || isAskedTheUnknown) return <UnknownGame />;
  if (isSeeking(room)) return <Seeking table={table} room={room} />;
  if (replay.isOpen) {
    return (
      <LaterScreen
        from={REVIEW}
        show={({ TableReplay }) => <TableReplay table={table} room={room} onClose={replay.close} />}
      />
    );
  }

  const isSeatedOnline = table.seat && table.venue === "online";
  const opponent = room.players[opposite(table.seat ?? "host")];
  const isInviting = isSeatedOnline && !opponent && !room.closed;
  const hasChat = isSeatedOnline && opponent && !opponent.bot;
  return (
    <>
      <Bar>
        <Versus table={table} room={room} />
        {hasChat && <ChatButton table={table} room={room} isOpen={isChatOpen} />}
        {table.seat && <ExitButton table={table} room={room} />}
        <Details table={table} room={room} />
      </Bar>
      <main class="room">
        {isInviting && <Invite roomCode={room.opened.roomCode} />}
        <div class="play-area">
          <Status table={table} room={room} />
          <game.Screen key={table.restores.value} table={table} room={room} />
        </div>
        {hasChat && <Chat table={table} room={room} isOpen={isChatOpen} />}
      </main>
    </>
  );
}
