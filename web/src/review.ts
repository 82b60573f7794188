/** All that looks back at games. It is a script of its own, which `widgets/later.tsx` loads when it is wanted. */

import "./styles/replay.css";
import "./styles/coach.css";
import "./styles/history.css";

export { TableReplay } from "./replay/table-replay";
export { HistoryScreen, PastGameScreen } from "./screens/history";
export { ReplayFileScreen, RoomReplayScreen } from "./screens/replay";
