import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Icon, type IconName } from "../widgets/icon";
import { placeOf, type Step } from "./steps";

// Long enough to find the new mark on the board.
const PLAYING_STEP_MS = 700;

interface ControlsProps {
  steps: readonly Step[];
  index: number;
  onSeek(index: number): void;
  children: ComponentChildren;
}

export function Controls({ steps, index, onSeek, children }: ControlsProps) {
  const [wantsToPlay, setWantsToPlay] = useState(false);
  const last = steps.length - 1;
  const isPlaying = wantsToPlay && index < last;
  const place = placeOf(steps, index);
  const openings = steps.flatMap(({ round }, at) => (round === steps[at - 1]?.round ? [] : { round, at }));

  function seek(to: number) {
    setWantsToPlay(false);
    onSeek(Math.max(0, Math.min(last, to)));
  }

  function toggle() {
    if (index === last) onSeek(0);
    setWantsToPlay(!isPlaying);
  }

  useEffect(() => {
    if (!isPlaying) return;
    const timer = setTimeout(() => onSeek(index + 1), PLAYING_STEP_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, index]);

  useLayoutEffect(() => {
    const targets: Record<string, number> = {
      ArrowLeft: index - 1,
      ArrowRight: index + 1,
      Home: 0,
      End: last,
    };
    function onKey(event: KeyboardEvent) {
      const to = targets[event.key];
      // Boards and fields have their own use for these keys, and with Alt they are the browser's.
      const isTaken = (event.target as Element).closest("[role=grid], input, select, dialog") || event.altKey;
      if (to === undefined || isTaken || event.metaKey || event.ctrlKey) return;
      event.preventDefault();
      seek(to);
    }
    document.addEventListener("keydown", onKey);
    return () => document.removeEventListener("keydown", onKey);
  });

  // Never `disabled`, which would drop the focus at either end.
  const button = (icon: IconName, label: string, to: number) => (
    <button
      type="button"
      aria-label={label}
      title={label}
      aria-disabled={to === index}
      onClick={() => seek(to)}
    >
      <Icon name={icon} />
    </button>
  );
  return (
    <section class="replay-controls" aria-label="Replay">
      {children}
      <input
        type="range"
        aria-label="Position"
        aria-valuetext={place}
        min={0}
        max={last}
        value={index}
        onInput={(event) => seek(event.currentTarget.valueAsNumber)}
      />
      <div class="replay-place">
        {openings.length > 1 && (
          <select
            aria-label="Game"
            value={openings.findLast(({ at }) => at <= index)?.at}
            onChange={(event) => seek(Number(event.currentTarget.value))}
          >
            {openings.map(({ round, at }) => (
              <option key={at} value={at}>{`Game ${round}`}</option>
            ))}
          </select>
        )}
        <p>{place}</p>
      </div>
      <div class="replay-buttons">
        {button("first", "First move", 0)}
        {button("previous", "Previous move", Math.max(0, index - 1))}
        <button type="button" class="primary" aria-label={isPlaying ? "Pause" : "Play"} onClick={toggle}>
          <Icon name={isPlaying ? "pause" : "play"} />
        </button>
        {button("next", "Next move", Math.min(last, index + 1))}
        {button("last", "Last move", last)}
      </div>
    </section>
  );
}
