import { type Signal, useSignal } from "@preact/signals";
import { inWords } from "../logic/titles";
import { priceOf, WEAPONS, type Weapon } from "../logic/weapons";
import type { Gunner } from "./gunner";
import { ToolIcon, ZoomTool } from "./tools";

const EFFECTS: Record<Weapon, string> = {
  gun: "Strikes one cell.",
  bomb: "Strikes a 3×3 block.",
  incendiary: "A hit burns, and spreads.",
};

/** The weapon, a field to type a cell in, and the trigger. */
export function FireControl({ gunner, isZoomed }: { gunner: Gunner; isZoomed: Signal<boolean> }) {
  const typed = useSignal("");
  const hint = gunner.hint.value;
  const isLoaded = gunner.mayFire.value && (gunner.aimed.value.length > 0 || typed.value.trim() !== "");

  function submit(event: Event) {
    event.preventDefault();
    if (!typed.value.trim()) void gunner.fire();
    else if (gunner.type(typed.value)) typed.value = "";
  }

  return (
    <form class="fire-control" onSubmit={submit}>
      <p class="hint">
        <span aria-live="polite">
          <span key={hint.count}>{hint.text}</span>
        </span>
        {!hint.text && advice(gunner)}
      </p>
      {gunner.rules.ammo !== null && <Weapons gunner={gunner} />}
      <div class="trigger">
        <input
          aria-label="Cell to fire at"
          placeholder={gunner.notation.name("B4")}
          autocomplete="off"
          autocapitalize="characters"
          spellcheck={false}
          enterkeyhint="go"
          maxLength={120}
          value={typed.value}
          onInput={(event) => {
            typed.value = event.currentTarget.value;
          }}
        />
        {/* Never `disabled`, which would drop the focus at every turn. */}
        <button type="submit" class={isLoaded ? "primary" : ""} aria-disabled={!isLoaded}>
          {typed.value.trim() ? "Fire" : triggerLabel(gunner)}
        </button>
        <ZoomTool size={gunner.rules.size} isZoomed={isZoomed} />
      </div>
    </form>
  );
}

function advice(gunner: Gunner): string {
  const [weapon, shots] = [gunner.weapon.value, gunner.shots.value];
  if (gunner.ammo.value === 0) return "You are out of ammunition.";
  if (weapon !== "gun") return EFFECTS[weapon];
  if (shots > 1) return `Aim up to ${shots}, then fire.`;
  if (matchMedia("(pointer: coarse)").matches) return "Tap a cell, then fire.";
  return gunner.isSalvo() ? "Aim at a cell, then fire." : "Click a cell, or type it.";
}

function triggerLabel(gunner: Gunner): string {
  const [aimed, shots] = [gunner.aimed.value, gunner.shots.value];
  if (shots > 1) return `Fire ${aimed.length} of ${shots}`;
  return aimed[0] ? `Fire at ${gunner.notation.name(aimed[0])}` : "Fire";
}

function Weapons({ gunner }: { gunner: Gunner }) {
  return (
    <div class="weapons" role="radiogroup" aria-label={`Weapon. ${gunner.ammo.value} ammunition left`}>
      {WEAPONS.map((weapon) => (
        <label key={weapon} class="tool" title={EFFECTS[weapon]}>
          <input
            type="radio"
            name="weapon"
            aria-label={`${inWords(weapon)}, costs ${priceOf(gunner.rules, weapon)}`}
            checked={gunner.weapon.value === weapon}
            disabled={!gunner.canPay(weapon)}
            onChange={() => gunner.choose(weapon)}
          />
          <span class="price">
            <ToolIcon name={weapon} />
            {priceOf(gunner.rules, weapon)}
          </span>
          {inWords(weapon)}
        </label>
      ))}
    </div>
  );
}
