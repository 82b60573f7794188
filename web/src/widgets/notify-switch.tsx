import { useState } from "preact/hooks";
import { canNotify, isNotifying, setNotifying } from "../notifications";
import { Switch } from "./choice";

export function NotifySwitch() {
  const [isRefused, setIsRefused] = useState(false);
  if (!canNotify) return null;
  return (
    <>
      <Switch
        label="Notify me of my turn"
        meaning="While this page is open in the background."
        isOn={isNotifying.value}
        onChoose={async (isWanted) => setIsRefused(!(await setNotifying(isWanted)))}
      />
      {isRefused && (
        <p class="notice" role="alert">
          Your browser has not allowed notifications. You can allow them in its settings for this site.
        </p>
      )}
    </>
  );
}
