/** The coach of the naval games. It fires where a hit is likeliest. */

import type { Coach, Lesson, Summary } from "../../../coach/coach";
import type { EventOf, NavalRules } from "../../../protocol";
import { opposite, type Room } from "../../../table/room";
import { boardOf, type Cell } from "../../board";
import { seededBy } from "../ai/seeded";
import { foldBattle, type Sea } from "../logic/battle";
import { notationFor } from "../logic/notation";
import { blast, spread } from "../logic/weapons";
import { type Odds, oddsAfter } from "./odds";

/** Each figure is a number of hits. They are all 0 where the odds are unknown. */
export interface ShotLesson extends Lesson {
  label: string;
  /** What the cells that were aimed at would score on average, and what the coach's would. */
  expected: number;
  best: number;
  /** What was scored beyond the odds, by spreading fire too. */
  luck: number;
}

const MOMENTS = 3;
// The best of many estimates is a little too high, so a smaller loss may be none at all.
const ERRORS_TO_MATTER = 4;

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
const percent = (share: number) => `${Math.round(100 * share)}%`;
const inHits = (hits: number) => `${hits.toFixed(1)} hits`;

function judge(room: Room, sea: Sea, shot: EventOf<"FIRED">, answer: EventOf<"REPORTED">, odds: Odds) {
  const rules = room.opened.rules as NavalRules;
  const { name } = notationFor(room.opened.game, boardOf(rules));
  const burnt = spread(rules, sea);
  const worth = (cells: readonly Cell[]) => sum(cells.map((cell) => odds.cells.get(cell) ?? 0));
  const reach = (cell: Cell) =>
    blast(rules, sea, shot.weapon ?? "gun", cell).filter((c) => !burnt.includes(c));
  const aimed = shot.cells.filter((cell) => !burnt.includes(cell));
  const ranked = [...odds.cells.keys()].sort((a, b) => worth(reach(b)) - worth(reach(a)));
  const choice = ranked.slice(0, shot.weapon === "bomb" ? 1 : Math.max(aimed.length, 1));
  const [expected, top] = [worth(aimed), worth(choice.flatMap(reach))];
  const isAsGood = top - expected < ERRORS_TO_MATTER * odds.error * Math.sqrt(Math.max(aimed.length, 1));

  const say = aimed.length === 1 && shot.weapon !== "bomb" ? percent : inHits;
  const fired = shot.weapon === "bomb" ? "a bomb" : aimed.map(name).join(", ") || "the fire alone";
  const remark = isAsGood
    ? "As good as any."
    : `The coach fires at ${choice.map(name).join(", ")}: ${say(top)}.`;
  return {
    odds: odds.cells,
    choice,
    words: `${fired}: ${say(expected)}. ${remark}${odds.isRough ? " After so much wind, these odds are rough." : ""}`,
    label: `${fired}: ${say(expected)}, not ${say(top)}`,
    expected,
    best: isAsGood ? expected : top,
    luck: answer.results.filter(({ outcome }) => outcome !== "MISS").length - worth(shot.cells),
  };
}

const UNKNOWN = {
  choice: [],
  words: "a shot without odds: the coach finds too few fleets that fit the answers.",
  label: "",
  expected: 0,
  best: 0,
  luck: 0,
};

function* lessons(room: Room): Generator<ShotLesson | null> {
  const { events } = room.round;
  let after = 0;
  for (const [index, answer] of events.entries()) {
    if (answer.type !== "REPORTED") continue;
    const { shot, ...rest } = foldBattle(events.slice(0, index))[answer.seat];
    const sea = { ...rest, shot, incoming: [] };
    // Seeded, so that a game gets the same verdict each time.
    const random = seededBy(`coach ${after}`);
    const odds = yield* oddsAfter(
      room.opened.rules as NavalRules,
      [...sea.strikes.values()],
      random,
      sea.gusts,
    );
    const judged = odds && shot ? judge(room, sea, shot, answer, odds) : UNKNOWN;
    yield { after: after++, mover: opposite(answer.seat), ...judged };
  }
}

function sumUp(all: readonly ShotLesson[]): Summary {
  const judged = all.filter(({ odds }) => odds);
  if (judged.length === 0) return { words: ["No shot to judge."], moments: [] };
  const total = (figure: "expected" | "best" | "luck") => sum(judged.map((lesson) => lesson[figure]));
  const luck = total("luck");
  const loss = ({ best, expected }: ShotLesson) => best - expected;
  return {
    words: [
      `Skill: the shots had ${percent(total("best") ? total("expected") / total("best") : 1)} of the best odds.`,
      `Luck: ${inHits(Math.abs(luck))} ${luck < 0 ? "fewer" : "more"} than those odds give.`,
      ...(judged.length < all.length
        ? [`Only ${judged.length} of ${all.length} moves could be judged.`]
        : []),
    ],
    moments: judged
      .filter(loss)
      .sort((a, b) => loss(b) - loss(a))
      .slice(0, MOMENTS),
  };
}

export const navalCoach: Coach<ShotLesson> = { lessons, sumUp };
