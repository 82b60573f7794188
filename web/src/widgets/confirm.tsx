import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

interface ConfirmProps {
  label: string;
  question: string;
  /** The label of the button that does nothing. */
  cancel?: string;
  disabled?: boolean;
  onConfirm(): void;
  /** What to know before answering. */
  children?: ComponentChildren;
}

/** A button that asks before it does something final. */
export function ConfirmButton({
  label,
  question,
  cancel = "Stay",
  disabled,
  onConfirm,
  children,
}: ConfirmProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  return (
    <>
      <button type="button" class="quiet" disabled={disabled} onClick={() => dialog.current?.showModal()}>
        {label}
      </button>
      <dialog ref={dialog} class="card" aria-label={question}>
        <p>{question}</p>
        {children}
        <form method="dialog" class="actions">
          <button type="submit">{cancel}</button>
          <button type="submit" class="primary" onClick={onConfirm}>
            {label}
          </button>
        </form>
      </dialog>
    </>
  );
}
