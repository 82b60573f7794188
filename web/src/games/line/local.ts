import type { LocalGame } from "../../local/transport";
import type { Next, Seat } from "../../protocol";
import type { LineRules } from "../../protocol/generated";
import { opposite } from "../../table/room";
import { boardOf } from "../board";
import { extended, objection, pathOf, starts, strokesIn } from "./logic/path";

const turnOf = (seat: Seat): Next => ({ action: "DRAW", seats: [seat] });

/** Two people at one screen. */
export function lineTogether(rules: LineRules): LocalGame {
  const board = boardOf(rules);
  return {
    game: "line",
    rules,
    names: { host: "Orange", guest: "Blue" },
    opening: turnOf,
    judge(room, seat, command) {
      if (command.type !== "DRAW") return "That move belongs to another game.";
      const { from, to } = command;
      const before = pathOf(board, strokesIn(room.round.events));
      const complaint = objection(board, before, command);
      if (complaint) return complaint;
      const fact = { type: "DREW", seat, from, to } as const;
      return starts(board, extended(board, before, command)).length > 0
        ? { fact, next: turnOf(opposite(seat)) }
        : { fact, winner: opposite(seat), reason: "last_line" };
    },
  };
}
