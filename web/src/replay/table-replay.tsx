import { useMemo } from "preact/hooks";
import type { GameProps } from "../games/game";
import { RematchButton } from "../room/result";
import { nameIn } from "../room/wording";
import { Viewer } from "./viewer";

/** The replay of the room that the player is in. The seat stays connected, and can take a rematch from here. */
export function TableReplay({ table, room, onClose }: GameProps & { onClose(): void }) {
  const events = useMemo(() => [...table.events], [room.round.events]);
  const offer =
    !room.closed && !room.leaver && room.round.rematchOffers.find((seat) => seat !== table.viewer);
  const news = offer && (
    <>
      <span>{`${nameIn(room, offer)} wants a rematch.`}</span>
      <RematchButton table={table} room={room} />
    </>
  );
  return (
    <Viewer events={events} secret={table.secret.value} firstRound={room.round.number} news={news}>
      <button type="button" class="quiet" onClick={onClose}>
        Close
      </button>
    </Viewer>
  );
}
