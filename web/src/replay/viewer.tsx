import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useErrorBoundary, useMemo, useState } from "preact/hooks";
import { gameFor } from "../games/registry";
import type { GameEvent } from "../protocol";
import { Status } from "../room/status";
import { Versus } from "../room/versus";
import { Table } from "../table/table";
import { Bar, DeadEnd, UnknownGame } from "../widgets/page";
import { Controls } from "./controls";
import { roomAt, stepsOf } from "./steps";

function tableForReplay(): Table {
  return new Table({
    venue: "replay",
    seat: null,
    secret: signal(null),
    duty: () => null,
    transport(listener) {
      listener.link({ state: "live" });
      return { send: async () => ({ accepted: false, reason: "This is a replay." }), close() {} };
    },
  });
}

/** `children` go in the bar. */
export function Viewer({ events, children }: { events: readonly GameEvent[]; children: ComponentChildren }) {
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

  const game = room && gameFor(room);
  if (failure) {
    return (
      <DeadEnd title="This replay is damaged">
        The game in it breaks its own rules by event {step?.length}.
      </DeadEnd>
    );
  }
  if (!room || !game) return <UnknownGame />;
  const isCut = index === steps.length - 1 && !room.round.result;
  return (
    <>
      <Bar>
        <Versus table={table} room={room} />
        {children}
      </Bar>
      <main class="room replay">
        <div class="stage">
          <Status table={table} room={room} />
          {isCut && (
            <p class="notice">The replay stops after event {events.length}, before this game has ended.</p>
          )}
          <game.Screen table={table} room={room} />
          <Controls steps={steps} index={index} onSeek={setIndex} />
        </div>
      </main>
    </>
  );
}
