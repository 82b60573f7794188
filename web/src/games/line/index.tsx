import { boardOf } from "../board";
import type { Game } from "../game";
import { LineScreen } from "./ui/line-screen";
import "./ui/line.css";

export const line: Game = {
  // Nearly every game has a size, so one with any further rule must be some other game.
  plays: (rules) => Object.keys(rules).sort().join() === "first,size",
  describe: (rules) =>
    `Hold That Line, by Sid Sackson, on ${boardOf(rules).dimensions} dots: whoever draws the last line loses.`,
  automaticMove: () => null,
  Screen: LineScreen,
};
