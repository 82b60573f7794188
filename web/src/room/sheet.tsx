import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon, type IconName } from "./icon";

interface SheetProps {
  icon: IconName;
  title: string;
  class?: string;
  children: ComponentChildren;
}

/** A button with an icon, and the dialog that it opens. */
export function Sheet({ icon, title, class: look = "", children }: SheetProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [isOpen, setIsOpen] = useState(false);
  useLayoutEffect(() => {
    if (isOpen) dialog.current?.showModal();
  }, [isOpen]);
  return (
    <>
      <button
        type="button"
        class={`square ${look}`}
        aria-label={title}
        title={title}
        onClick={() => setIsOpen(true)}
      >
        <Icon name={icon} />
      </button>
      {isOpen && (
        <dialog
          ref={dialog}
          class="card room-sheet"
          aria-label={title}
          closedby="any"
          onClose={() => setIsOpen(false)}
        >
          <form method="dialog">
            <h2>{title}</h2>
            <button type="submit" class="quiet square" aria-label="Close">
              <Icon name="close" />
            </button>
          </form>
          {children}
        </dialog>
      )}
    </>
  );
}
