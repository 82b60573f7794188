import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface PanelProps {
  title: string;
  children: ComponentChildren;
  /** Buttons to stand before "Done". */
  extra?: ComponentChildren;
  onClose(): void;
}

/** A modal form, open for as long as it is rendered. On a phone it rises from the bottom. */
export function Panel({ title, children, extra, onClose }: PanelProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="panel" aria-label={title} onClose={onClose}>
      <form method="dialog">
        <h2>{title}</h2>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it */}
        <div class="panel-body" tabIndex={0}>
          {children}
        </div>
        <div class="actions">
          {extra}
          <button type="submit" class="primary">
            Done
          </button>
        </div>
      </form>
    </dialog>
  );
}
