import { useLayoutEffect, useState } from "preact/hooks";
import { gameFor } from "../games/registry";
import { watchRoom } from "../table/online";
import type { Table } from "../table/table";

/** A game's own screen, as a spectator has it. The styles leave only its boards. */
export function SmallGame({ roomCode, title }: { roomCode: string; title: string }) {
  const [table, setTable] = useState<Table | null>(null);
  useLayoutEffect(() => {
    const { table, close } = watchRoom(roomCode);
    setTable(table);
    return close;
  }, []);
  const room = table?.room.value;
  const game = room && gameFor(room.opened);
  return (
    <figure class="card small-game">
      <figcaption>{title}</figcaption>
      <div inert>
        {table && room && game && <game.Screen key={table.restores.value} table={table} room={room} />}
      </div>
    </figure>
  );
}
