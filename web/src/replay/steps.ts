import type { GameEvent } from "../protocol";
import { foldRoom, type Room } from "../table/room";

/** A moment worth stopping at: a round's opening, a move with its answer, or a sudden ending. */
export interface Step {
  round: number;
  /** 0 for the opening. */
  move: number;
  /** How many events have happened by then. */
  length: number;
}

const MOVES = ["REPORTED", "DREW"];

export function stepsOf(events: readonly GameEvent[]): Step[] {
  let step: Step = {
    round: events.find((event) => event.type === "STARTED")?.round ?? 1,
    move: 0,
    length: 1,
  };
  const steps = [step];
  let isPlaying = false;
  events.forEach((event, index) => {
    const isMove = MOVES.includes(event.type);
    const isNewRound = event.type === "STARTED" && event.round !== step.round;
    const goesOn = Boolean(event.next) && event.next?.action !== "REVEAL";
    // A move stops play when it wins. Anything else that does, such as a resignation, gets its own step.
    if (isMove || isNewRound || (isPlaying && !goesOn)) {
      const move = isNewRound ? 0 : step.move + Number(isMove);
      step = { round: isNewRound ? event.round : step.round, move, length: 0 };
      steps.push(step);
    }
    isPlaying = goesOn && event.next?.action !== "READY";
    // A shot is shown together with its answer.
    if (event.next?.action !== "REPORT" || step.length === 0) step.length = index + 1;
  });
  return steps;
}

/** Where a step stands in its round, in words. */
export function placeOf(steps: readonly Step[], index: number): string {
  const { round = 1, move = 0 } = steps[index] ?? {};
  const before = steps[index - 1];
  const isSuddenEnd = before?.round === round && before.move === move;
  const moves = steps.findLast((step) => step.round === round)?.move;
  return isSuddenEnd ? "Result" : `Move ${move} of ${moves}`;
}

/** The room at that step. A fleet that is revealed later in the round shows from the start. */
export function roomAt(events: readonly GameEvent[], step: Step): Room | null {
  const room = events.slice(0, step.length).filter(isOfLastingInterest).reduce(foldRoom, null);
  const later = events.slice(step.length);
  const nextRound = later.findIndex((event) => event.type === "STARTED");
  const reveals = later
    .slice(0, nextRound < 0 ? undefined : nextRound)
    .filter(({ type }) => type === "REVEALED");
  return room && { ...room, round: { ...room.round, events: [...room.round.events, ...reveals] } };
}

function isOfLastingInterest({ type }: GameEvent): boolean {
  return !["AWAY", "BACK", "CHATTED", "REMATCH_OFFERED"].includes(type);
}
