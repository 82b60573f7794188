import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useErrorBoundary, useMemo, useState } from "preact/hooks";
import { gameFor } from "../games/registry";
import type { GameEvent } from "../protocol";
import { endingText, ResultDetails } from "../room/result";
import { Versus } from "../room/versus";
import { headline } from "../room/wording";
import { Table } from "../table/table";
import { Bar, ErrorPage, UnknownGame, useTitle } from "../widgets/page";
import { Controls } from "./controls";
import { roomAt, stepsOf } from "./steps";

function tableForReplay(): Table {
  return new Table({
    venue: "replay",
    seat: null,
    secret: signal(null),
    automaticMove: () => null,
    transport(listener) {
      listener.connection({ state: "live" });
      return { send: async () => ({ accepted: false, reason: "This is a replay." }), close() {} };
    },
  });
}

/** `children` go in the bar. */
export function Viewer({ events, children }: { events: readonly GameEvent[]; children: ComponentChildren }) {
  useTitle("Replay");
  const [index, setIndex] = useState(0);
  const table = useMemo(tableForReplay, []);
  const steps = useMemo(() => stepsOf(events), [events]);
  const step = steps[index];
  const room = useMemo(() => {
    const shown = step ? roomAt(events, step) : null;
    table.room.value = shown;
    return shown;
  }, [step]);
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
      <main class="room replay">
        <div class="play-area">
          {/* Only this line of fixed height is above the boards, so no step moves them. */}
          <section class="status" aria-label="Status">
            <div role="status">
              <h1>{headline(room, null)}</h1>
              <p class="replay-note">{note}</p>
            </div>
          </section>
          <game.Screen table={table} room={room} />
          {room.round.result && <ResultDetails table={table} room={room} />}
          <Controls steps={steps} index={index} onSeek={setIndex} />
        </div>
      </main>
    </>
  );
}
