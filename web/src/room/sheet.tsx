import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Panel } from "../widgets/panel";
import { Icon, type IconName } from "./icon";

interface SheetProps {
  icon: IconName;
  title: string;
  class?: string;
  children: ComponentChildren;
}

/** A button with an icon, and the panel that it opens. */
export function Sheet({ icon, title, class: look = "", children }: SheetProps) {
  const [isOpen, setIsOpen] = useState(false);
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
        <Panel title={title} onClose={() => setIsOpen(false)}>
          {children}
        </Panel>
      )}
    </>
  );
}
