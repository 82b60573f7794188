import { type Offer, optionsFor, rulesChosenFor } from "./choices";
import { clockLabel } from "./rules-panel";

function changesTo(offer: Offer): string[] {
  const { turnSeconds, verified, watchable } = optionsFor(offer);
  return [
    rulesChosenFor(offer) && "Your own rules",
    turnSeconds && `${clockLabel(turnSeconds)} a turn`,
    verified && "Verified",
    watchable && "Watchable",
  ].filter((tag) => typeof tag === "string");
}

/** Stands beside each way of playing that the player's changes apply to. */
export function Changes({ offer }: { offer: Offer }) {
  const tags = changesTo(offer);
  if (tags.length === 0) return null;
  return (
    <ul class="tags" aria-label="Your changes">
      {tags.map((tag) => (
        <li key={tag}>{tag}</li>
      ))}
    </ul>
  );
}

/** Stands in each way of playing that they do not apply to, but for the rules that it `keeps`. */
export function WithoutChanges({ offer, keeps = [] }: { offer: Offer; keeps?: string[] }) {
  const isRuleLost = Object.keys(rulesChosenFor(offer) ?? {}).some((rule) => !keeps.includes(rule));
  const hasOptions = Object.values(optionsFor(offer)).some(Boolean);
  if (!isRuleLost && !hasOptions) return null;
  return (
    <span class="without-changes">
      {keeps.length > 0 ? `Takes only your ${keeps.join(", ")}` : "Without your changes"}
    </span>
  );
}
