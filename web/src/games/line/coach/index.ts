/** The coach of Hold That Line. It solves the game from its end, as far back as it can. */

import type { Coach, Lesson, Summary } from "../../../coach/coach";
import type { Room } from "../../../table/room";
import { boardOf } from "../../board";
import { pathOf, type Stroke, strokesIn } from "../logic/path";
import { Solver, TooHard } from "./solver";

export interface LineLesson extends Lesson {
  verdict: "kept" | "thrown" | "lost" | "unsolved";
  label: string;
}

const nameOf = ({ from, to }: Stroke) => `${from} to ${to}`;

function* lessons(room: Room): Generator<LineLesson | null> {
  const board = boardOf(room.opened.rules);
  const strokes = strokesIn(room.round.events);
  const solver = new Solver(board);
  for (const [after, stroke] of [...strokes.entries()].reverse()) {
    const label = nameOf(stroke);
    const lesson = { after, mover: stroke.seat, label, choice: [] };
    try {
      const isKept = !(yield* solver.wins(pathOf(board, strokes.slice(0, after + 1))));
      const better = isKept ? null : yield* solver.winningStroke(pathOf(board, strokes.slice(0, after)));
      if (isKept) {
        yield {
          ...lesson,
          verdict: "kept",
          choice: [stroke.from, stroke.to],
          words: `${label} keeps the win.`,
        };
      } else if (better) {
        const words = `${label} throws the win away. ${nameOf(better)} wins.`;
        yield { ...lesson, verdict: "thrown", choice: [better.from, better.to], words };
      } else {
        yield {
          ...lesson,
          verdict: "lost",
          words: `${label}. Against the best play, every line loses here.`,
        };
      }
    } catch (error) {
      if (!(error instanceof TooHard)) throw error;
      yield { ...lesson, verdict: "unsolved", words: `${label}. This is too early for the coach to solve.` };
    }
  }
}

function sumUp(all: readonly LineLesson[]): Summary {
  const having = (wanted: LineLesson["verdict"]) => all.filter(({ verdict }) => verdict === wanted);
  const [thrown, unsolved] = [having("thrown"), having("unsolved").length];
  const found = thrown.length
    ? `Threw the win away ${thrown.length === 1 ? "once" : `${thrown.length} times`}.`
    : having("kept").length
      ? "Never let a win go."
      : "Had no win to throw away.";
  const caveat = `${unsolved} of ${all.length} moves came too early to solve.`;
  return { words: unsolved ? [found, caveat] : [found], moments: thrown };
}

export const lineCoach: Coach<LineLesson> = { lessons, sumUp };
