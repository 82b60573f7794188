import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface PanelProps {
  title: string;
  children: ComponentChildren;
  /** Buttons to stand before "Done". */
  extra?: ComponentChildren;
  /** Why "Done" does nothing for now. It stays in sight while the form scrolls. */
  fault?: string | null;
  onClose(): void;
}

/** A modal form, open for as long as it is rendered. On a phone it rises from the bottom. */
export function Panel({ title, children, extra, fault, onClose }: PanelProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="panel" aria-label={title} onClose={onClose}>
      <form method="dialog" onSubmit={(event) => fault && event.preventDefault()}>
        <h2>{title}</h2>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so keys must reach it */}
        <div class="panel-body" tabIndex={0}>
          {children}
        </div>
        {fault && (
          <p class="notice" role="alert">
            {fault}
          </p>
        )}
        <div class="actions">
          {extra}
          <button type="submit" class="primary" aria-disabled={Boolean(fault)}>
            Done
          </button>
        </div>
      </form>
    </dialog>
  );
}
