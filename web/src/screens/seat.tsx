import { useLayoutEffect, useState } from "preact/hooks";
import { Redirect } from "wouter-preact";
import { TableScreen } from "../room/table-screen";
import { wasLetDown } from "../table/matching";
import { resumeSeat } from "../table/online";
import { loadSeat } from "../table/saved-seat";
import type { Table } from "../table/table";
import { Search } from "./quick";

/** A seat on the server. The address names it but holds no token, so it is safe to pass on. */
export function SeatScreen({ roomCode, seat }: { roomCode: string; seat: string }) {
  const [table, setTable] = useState<Table | null>(null);
  const [resumes, setResumes] = useState(0);
  const [wasOpen] = useState(() => loadSeat(roomCode, seat)?.closed === false);

  useLayoutEffect(() => {
    const saved = loadSeat(roomCode, seat);
    if (!saved) return;
    const { table, close } = resumeSeat(saved);
    setTable(table);
    return close;
  }, [resumes]);

  const room = table?.room.value;
  // Going back to an old match that fell through must not put the player in the queue again.
  if (wasOpen && room && table?.seat && wasLetDown(room, table.seat)) {
    return <Search game={room.opened.game} after={roomCode} />;
  }
  const connection = table?.connection.value;
  const isGone = connection?.state === "ended" && connection.disconnection?.remedy === "menu";
  const tournament = isGone && loadSeat(roomCode, seat)?.tournament;
  if (tournament) return <Redirect to={`/t/${tournament}`} replace />;
  if (table) return <TableScreen table={table} onResume={() => setResumes(resumes + 1)} />;
  return loadSeat(roomCode, seat) ? null : <Redirect to={`/join/${roomCode}`} replace />;
}
