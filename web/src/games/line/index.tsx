import { boardOf } from "../board";
import type { Game } from "../game";
import { LineScreen } from "./ui/line-screen";
import "./ui/line.css";

export const line: Game = {
  describe: (rules) =>
    `Hold That Line, by Sid Sackson, on ${boardOf(rules).dimensions} dots: whoever draws the last line loses.`,
  automaticMove: () => null,
  Screen: LineScreen,
};
