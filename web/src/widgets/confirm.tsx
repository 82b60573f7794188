import { useRef } from "preact/hooks";

interface ConfirmProps {
  label: string;
  question: string;
  disabled: boolean;
  onConfirm(): void;
}

/** A button that asks before it does something final. */
export function ConfirmButton({ label, question, disabled, onConfirm }: ConfirmProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  return (
    <>
      <button type="button" class="quiet" disabled={disabled} onClick={() => dialog.current?.showModal()}>
        {label}
      </button>
      <dialog ref={dialog} class="card" aria-label={question}>
        <p>{question}</p>
        <form method="dialog" class="actions">
          <button type="submit">Stay</button>
          <button type="submit" class="primary" onClick={onConfirm}>
            {label}
          </button>
        </form>
      </dialog>
    </>
  );
}
