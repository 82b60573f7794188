import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Icon, type IconName } from "../widgets/icon";
import { placeOf, type Step } from "./steps";

// Long enough to find the new mark on the board.
const PLAYING_STEP_MS = 700;

interface ControlsProps {
  steps: readonly Step[];
  index: number;
  onSeek(index: number): void;
}

export function Controls({ steps, index, onSeek }: ControlsProps) {
  const [wantsToPlay, setWantsToPlay] = useState(false);
  const last = steps.length - 1;
  const isPlaying = wantsToPlay && index < last;
  const place = placeOf(steps, index);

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
      const isTaken = (event.target as Element).closest("[role=grid], input, dialog") || event.altKey;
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
      <input
        type="range"
        aria-label="Position"
        aria-valuetext={place}
        min={0}
        max={last}
        value={index}
        onInput={(event) => seek(event.currentTarget.valueAsNumber)}
      />
      <p>{place}</p>
      <div>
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
