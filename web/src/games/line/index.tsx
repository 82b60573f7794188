import type { LineRules } from "../../protocol/generated";
import type { Game, GameProps } from "../game";
import { Sheet } from "./ui/sheet";
import "./ui/line.css";

function Screen({ table, room }: GameProps) {
  const canDraw = table.turn.value?.action === "DRAW" && Boolean(room.players.guest);
  return <Sheet table={table} room={room} pen={canDraw ? table.seat : null} />;
}

export const line: Game = {
  // Nearly every game has a size, so one with any further rule must be some other game.
  plays: (rules) => Object.keys(rules).sort().join() === "first,size",
  describe(rules) {
    const { size } = rules as LineRules;
    return `Hold That Line, by Sid Sackson, on ${size}×${size} dots: whoever draws the last line loses.`;
  },
  duty: () => null,
  Screen,
};
