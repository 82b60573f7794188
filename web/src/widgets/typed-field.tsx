import type { InputHTMLAttributes } from "preact";
import { useId, useRef, useState } from "preact/hooks";

export type Reading<T> = { value: T } | { complaint: string };

interface TypedFieldProps<T> {
  label: string;
  value: T;
  input: InputHTMLAttributes<HTMLInputElement>;
  read(field: HTMLInputElement): Reading<T>;
  onChoose(value: T): void;
}

const bringIntoView = (notice: HTMLElement | null) => notice?.scrollIntoView({ block: "nearest" });

/**
 * A field that takes effect as it is typed in. While its text is wrong, it says why, and the value is the one
 * from before the edit: on the way to a wrong "20000" lies a "2000" that nobody meant.
 */
export function TypedField<T>({ label, value, input, read, onChoose }: TypedFieldProps<T>) {
  const id = useId();
  const before = useRef(value);
  const [complaint, setComplaint] = useState("");

  function onInput({ currentTarget: field }: { currentTarget: HTMLInputElement }) {
    field.setCustomValidity("");
    const reading = read(field);
    const wrong = "complaint" in reading ? reading.complaint : "";
    field.setCustomValidity(wrong);
    setComplaint(wrong);
    onChoose("value" in reading ? reading.value : before.current);
  }

  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        {...input}
        id={id}
        autocomplete="off"
        aria-invalid={Boolean(complaint)}
        onFocus={() => {
          before.current = value;
        }}
        onInput={onInput}
      />
      {complaint && (
        <p class="notice" role="alert" ref={bringIntoView}>
          {complaint}
        </p>
      )}
    </div>
  );
}
