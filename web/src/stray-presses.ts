/** A press that was aimed at something else must not work a control which has just taken its place. */

import { useEffect, useState } from "preact/hooks";

// The usual limit of a double click, and about the time that it takes to see a change and hold back.
const STRAY_MS = 500;
// How far a finger lands from its first tap.
const NEAR_PX = 24;
const CONTROLS = "a, button, input, label, select, summary, [role=gridcell]";

function controlAt({ clientX, clientY }: PointerEvent): Element | null {
  return document.elementFromPoint(clientX, clientY)?.closest(CONTROLS) ?? null;
}

function listen<Type extends keyof WindowEventMap>(
  type: Type,
  handle: (event: WindowEventMap[Type]) => void,
) {
  addEventListener(type, handle, { capture: true });
}

function drop(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

function dropSecondTaps(): void {
  let first: { down: PointerEvent; control: Element | null } | null = null;
  let liftedAt = -Infinity;
  let isStray = false;

  listen("pointerdown", (down) => {
    isStray =
      first?.control != null &&
      down.timeStamp - liftedAt < STRAY_MS &&
      Math.hypot(down.clientX - first.down.clientX, down.clientY - first.down.clientY) < NEAR_PX &&
      controlAt(first.down) !== first.control;
    if (isStray) drop(down);
    else first = { down, control: controlAt(down) };
  });
  listen("pointerup", (up) => {
    liftedAt = up.timeStamp;
  });
  listen("click", (click) => {
    // A key's click has no `detail`, and a screen reader's may come with no press before it.
    if (isStray && click.detail > 0 && click.timeStamp - liftedAt < STRAY_MS) drop(click);
  });
}

function dropSecondKeys(): void {
  let first: Element | null = null;
  let pressedAt = -Infinity;

  listen("keydown", (down) => {
    const acts = down.key === "Enter" || down.key === " ";
    const isSecond = down.repeat || down.timeStamp - pressedAt < STRAY_MS;
    pressedAt = down.timeStamp;
    if (acts && isSecond && first && !first.isConnected) drop(down);
    // A control that has just been disabled has passed the focus to the page.
    else if (!acts || !isSecond || down.target !== document.body)
      first = acts ? (down.target as Element) : null;
  });
}

/** Drops the second half of a double tap, click or Enter, if its first half has changed what it would work. */
export function dropSecondPresses(): void {
  dropSecondTaps();
  dropSecondKeys();
}

/** True for a moment after mounting. For controls that the opponent's move can put under a finger. */
export function useIsNew(): boolean {
  const [isNew, setIsNew] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setIsNew(false), STRAY_MS);
    return () => clearTimeout(timer);
  }, []);
  return isNew;
}
