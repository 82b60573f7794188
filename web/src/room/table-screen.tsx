import { useSignal } from "@preact/signals";
import type { GameProps } from "../games/game";
import { gameFor } from "../games/registry";
import { opposite } from "../table/room";
import type { Table } from "../table/table";
import { Bar, DeadEnd, Page, RELOAD, UnknownGame } from "../widgets/page";
import { Chat, ChatButton } from "./chat";
import { ExitButton } from "./exit-button";
import { Invite } from "./invite";
import { Status } from "./status";
import { playerName } from "./wording";

/** Any table, whatever feeds it. `onResume` takes the seat back from another tab. */
export function TableScreen({ table, onResume }: { table: Table; onResume(): void }) {
  const room = table.room.value;
  const link = table.link.value;

  if (link.state === "ended" && link.ending) {
    const remedies = { menu: undefined, reload: RELOAD, resume: { label: "Play here", run: onResume } };
    return (
      <DeadEnd title="Not at the table" remedy={remedies[link.ending.remedy]}>
        {link.ending.sentence}
      </DeadEnd>
    );
  }
  if (room) return <RoomView table={table} room={room} />;
  return (
    <Page title="Connecting…">
      <p role="status">{link.state === "reconnecting" && link.sentence}</p>
    </Page>
  );
}

function RoomView({ table, room }: GameProps) {
  const isChatOpen = useSignal(false);
  const game = gameFor(room);
  if (!game) return <UnknownGame />;

  const near = table.seat ?? "host";
  const opponent = room.players[opposite(near)];
  const isInviting = table.seat && !opponent && !room.closed;
  const hasChat = table.seat && opponent && !opponent.bot;
  return (
    <>
      <Bar>
        <p class="versus">
          {opponent && (
            <>
              {!table.seat && <bdi>{playerName(room, near)}</bdi>} <span class="muted">vs</span>{" "}
              <bdi>{playerName(room, opposite(near))}</bdi>
            </>
          )}
        </p>
        {hasChat && <ChatButton table={table} room={room} isOpen={isChatOpen} />}
        {table.seat && <ExitButton table={table} room={room} />}
      </Bar>
      <main class="room">
        {isInviting && <Invite roomCode={room.opened.roomCode} />}
        <div class="stage">
          <Status table={table} room={room} />
          <game.Screen table={table} room={room} />
        </div>
        {hasChat && <Chat table={table} room={room} isOpen={isChatOpen} />}
      </main>
    </>
  );
}
