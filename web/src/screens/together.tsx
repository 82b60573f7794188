import { Redirect } from "wouter-preact";
import { lineTogether } from "../games/line/local";
import { LINE, TOGETHER_PATHS } from "../games/line/setup";
import { useLocalTable } from "../local/use-local-table";
import { TableScreen } from "../room/table-screen";

/** Hold That Line for two people at one screen. */
export function TogetherScreen({ size = "" }: { size?: string }) {
  const path = `/together/${size}`;
  if (!TOGETHER_PATHS.includes(path)) return <Redirect to={`/together/${LINE.size}`} replace />;
  return <Together path={path} size={Number(size)} />;
}

function Together({ path, size }: { path: string; size: number }) {
  return <TableScreen {...useLocalTable(path, () => lineTogether({ ...LINE, size }))} />;
}
