import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon, type IconName } from "./icon";
import { Panel } from "./panel";

interface PanelButtonProps {
  icon: IconName;
  title: string;
  class?: string;
  children: ComponentChildren;
}

/** A button with an icon, and the panel that it opens. */
export function PanelButton({ icon, title, class: look = "", children }: PanelButtonProps) {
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
