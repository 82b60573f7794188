import { useLayoutEffect, useState } from "preact/hooks";
import { Redirect } from "wouter-preact";
import { TableScreen } from "../room/table-screen";
import { resumeSeat } from "../table/online";
import { loadSeat } from "../table/saved-seat";
import type { Table } from "../table/table";
import { Search } from "./quick";

/** A seat on the server. The address names it but holds no token, so it is safe to pass on. */
export function SeatScreen({ roomCode, seat }: { roomCode: string; seat: string }) {
  const [table, setTable] = useState<Table | null>(null);
  const [sitting, setSitting] = useState(0);
  const [wasOpen] = useState(() => loadSeat(roomCode, seat)?.closed === false);

  useLayoutEffect(() => {
    const saved = loadSeat(roomCode, seat);
    if (!saved) return;
    const { table, standUp } = resumeSeat(saved);
    setTable(table);
    return standUp;
  }, [sitting]);

  const room = table?.room.value;
  // Going back to an old match that fell through must not put the player in line again.
  if (wasOpen && room?.closed?.reason === "no_show") return <Search game={room.opened.game} />;
  if (table) return <TableScreen table={table} onResume={() => setSitting(sitting + 1)} />;
  return loadSeat(roomCode, seat) ? null : <Redirect to={`/join/${roomCode}`} replace />;
}
