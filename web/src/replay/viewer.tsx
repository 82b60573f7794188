import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useErrorBoundary, useMemo, useState } from "preact/hooks";
import { SummaryPanel } from "../coach/summary";
import { useLessons } from "../coach/use-lessons";
import { gameFor } from "../games/registry";
import type { GameEvent } from "../protocol";
import { endingText, ResultDetails } from "../room/result";
import { Versus } from "../room/versus";
import { headline } from "../room/wording";
import { hasEnded } from "../table/room";
import { Table } from "../table/table";
import { Bar, ErrorPage, UnknownGame, useTitle } from "../widgets/page";
import { Controls } from "./controls";
import { roomAt, stepsOf } from "./steps";

function tableForReplay(secret: unknown): Table {
  return new Table({
    venue: "replay",
    seat: null,
    secret: signal(secret),
    automaticMove: () => null,
    transport(listener) {
      listener.connection({ state: "live" });
      return { send: async () => ({ accepted: false, reason: "This is a replay." }), close() {} };
    },
  });
}

interface ViewerProps {
  events: readonly GameEvent[];
  /** The player's own, which shows a fleet that was never revealed. */
  secret?: unknown;
  firstRound?: number;
  /** What is going on in the room meanwhile. */
  news?: ComponentChildren;
  /** Buttons for the bar. */
  children: ComponentChildren;
}

export function Viewer({ events, secret = null, firstRound, news, children }: ViewerProps) {
  useTitle("Replay");
  const steps = useMemo(() => stepsOf(events), [events]);
  const indexOf = (round?: number, move = 0) => steps.findIndex((s) => s.round === round && s.move === move);
  const [index, setIndex] = useState(Math.max(0, indexOf(firstRound)));
  const [wantsCoach, setWantsCoach] = useState(false);
  const [isSummaryOpen, setIsSummaryOpen] = useState(false);
  const table = useMemo(() => tableForReplay(secret), []);
  const step = steps[index];
  const room = useMemo(() => {
    const shown = step ? roomAt(events, step) : null;
    table.room.value = shown;
    return shown;
  }, [step]);
  const ended = useMemo(() => {
    const last = steps.findLast(({ round }) => round === step?.round);
    const atEnd = last && roomAt(events, last);
    return atEnd && hasEnded(atEnd) && last.move > 0 ? atEnd : null;
  }, [steps, step?.round]);
  const coached = wantsCoach ? ended : null;
  const lessons = useLessons(coached);
  const lesson = lessons.all.find(({ after }) => after === step?.move);
  // Each event may be well formed while the game they tell is one that no referee would allow.
  const [failure] = useErrorBoundary();

  const game = room && gameFor(room.opened);
  if (failure) {
    return (
      <ErrorPage title="This replay is damaged">
        The game in it breaks its own rules by event {step?.length}.
      </ErrorPage>
    );
  }
  if (!room || !game) return <UnknownGame />;
  const isCut = index === steps.length - 1 && !room.round.result;
  const note = isCut ? `The replay stops here, after event ${events.length}.` : endingText({ table, room });
  return (
    <>
      <Bar>
        <Versus table={table} room={room} />
        {children}
      </Bar>
      <main class={`room replay ${coached ? "is-coached" : ""}`}>
        <div class="replay-news" role="status">
          {news}
        </div>
        <div class="play-area">
          {/* Only this line of fixed height is above the boards, so no step moves them. */}
          <section class="status" aria-label="Status">
            <div role="status">
              <h1>{headline(room, null)}</h1>
              <p class="replay-note">{note}</p>
            </div>
          </section>
          <game.Screen table={table} room={room} lesson={lesson} />
          {room.round.result && <ResultDetails table={table} room={room} />}
          <Controls steps={steps} index={index} onSeek={setIndex}>
            {coached && (
              <div class="coach-words">
                <p aria-live="polite">
                  {lesson
                    ? `Next, ${lesson.words}`
                    : lessons.summaryOf
                      ? "That was the last move."
                      : "Thinking…"}
                </p>
                <button type="button" onClick={() => setIsSummaryOpen(true)}>
                  Summary
                </button>
              </div>
            )}
            {ended && (
              <button
                type="button"
                class="coach-switch"
                aria-pressed={wantsCoach}
                onClick={() => setWantsCoach(!wantsCoach)}
              >
                Coach
              </button>
            )}
          </Controls>
          {isSummaryOpen && (
            <SummaryPanel
              room={room}
              lessons={lessons}
              onGo={(moves) => setIndex(indexOf(step?.round, moves))}
              onClose={() => setIsSummaryOpen(false)}
            />
          )}
        </div>
      </main>
    </>
  );
}
