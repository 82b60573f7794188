import { useLayoutEffect, useState } from "preact/hooks";
import { findRoomCode } from "../protocol/room-code";
import { TableScreen } from "../room/table-screen";
import { watchRoom } from "../table/online";
import type { Table } from "../table/table";
import { IncompleteLink } from "./join";

export function WatchScreen({ typed }: { typed: string }) {
  const roomCode = findRoomCode(typed);
  const [table, setTable] = useState<Table | null>(null);

  useLayoutEffect(() => {
    if (!roomCode) return;
    const { table, close } = watchRoom(roomCode);
    setTable(table);
    return () => close();
  }, []);

  if (!roomCode) return <IncompleteLink />;
  return table && <TableScreen table={table} />;
}
