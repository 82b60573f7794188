import { signal } from "@preact/signals";
import { cleanText, MAX_NAME_UNITS } from "../protocol/text";
import * as storage from "../storage";

const stored = storage.read("name");
const typedName = signal(typeof stored === "string" ? stored : "");

export function chosenName(): string | undefined {
  return cleanText(typedName.value.slice(0, MAX_NAME_UNITS)) || undefined;
}

export function NameField({ label = "Your name (optional)" }) {
  return (
    <label class="field">
      {label}
      <input
        dir="auto"
        autocomplete="nickname"
        maxLength={MAX_NAME_UNITS}
        value={typedName.value}
        onInput={(event) => {
          typedName.value = event.currentTarget.value;
          storage.write("name", typedName.value);
        }}
      />
    </label>
  );
}
