/** The controls of a settings form. */

import { useId } from "preact/hooks";
import type { Rules } from "../protocol";
import { TypedField } from "./typed-field";

export type Option<T> = readonly [value: T, label: string, isRuledOut?: boolean];

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: readonly Option<T>[];
  onChoose(value: T): void;
}

export function range(least: number, most: number): number[] {
  return Array.from({ length: most - least + 1 }, (_, index) => least + index);
}

export function squares(least: number, most: number): Option<number>[] {
  return range(least, most).map((side) => [side, `${side}×${side}`]);
}

export function Choice<T>({ label, value, options, onChoose }: ChoiceProps<T>) {
  const id = useId();
  // A newer server may have a value that this release has no words for.
  const shown = options.some(([known]) => known === value)
    ? options
    : [...options, [value, `${value}`] as const];
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={`${value}`}
        onChange={(event) => {
          const option = shown[event.currentTarget.selectedIndex];
          if (option) onChoose(option[0]);
        }}
      >
        {shown.map(([option, text, isRuledOut]) => (
          <option key={`${option}`} value={`${option}`} disabled={isRuledOut}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function FirstChoice(props: Pick<ChoiceProps<Rules["first"]>, "value" | "onChoose">) {
  const options = [
    ["host", "You"],
    ["guest", "Your opponent"],
    ["random", "Toss a coin"],
  ] as const;
  return <Choice label="Who starts" options={options} {...props} />;
}

interface AmountProps {
  label: string;
  value: number | null;
  most: number;
  /** What an empty field means. Without it, the field must be filled. */
  blank?: string;
  onChoose(value: number | null): void;
}

/** A whole number from 1 to `most`. */
export function Amount({ label, value, most, blank, onChoose }: AmountProps) {
  return (
    <TypedField
      label={label}
      value={value}
      input={{
        type: "number",
        inputMode: "numeric",
        min: 1,
        max: most,
        required: !blank,
        placeholder: blank,
        defaultValue: `${value ?? ""}`,
      }}
      read={(field) =>
        field.validity.valid
          ? { value: field.value ? field.valueAsNumber : null }
          : { complaint: `Type a whole number from 1 to ${most}.` }
      }
      onChoose={onChoose}
    />
  );
}

interface SwitchProps {
  label: string;
  meaning: string;
  isOn: boolean;
  onChoose(isOn: boolean): void;
}

export function Switch({ label, meaning, isOn, onChoose }: SwitchProps) {
  return (
    <label class="switch">
      <input type="checkbox" checked={isOn} onChange={(event) => onChoose(event.currentTarget.checked)} />
      <span>
        <strong>{label}</strong> <span class="muted">{meaning}</span>
      </span>
    </label>
  );
}
