import { type Signal, useSignal } from "@preact/signals";
import { boardOf } from "../../board";
import { inWords } from "../logic/titles";
import { priceOf, WEAPONS, type Weapon } from "../logic/weapons";
import { ToolIcon, ZoomTool } from "./tools";
import type { Aiming } from "./use-aiming";

const EFFECTS: Record<Weapon, string> = {
  gun: "Strikes one cell.",
  bomb: "Strikes a 3×3 block.",
  incendiary: "A hit burns, and spreads.",
};

/** The weapon, a field to type a cell in, and the Fire button. */
export function FireControl({ aiming, isZoomed }: { aiming: Aiming; isZoomed: Signal<boolean> }) {
  const typed = useSignal("");
  const hint = aiming.hint.value;
  const isReady = aiming.mayFire.value && (aiming.aimed.value.length > 0 || typed.value.trim() !== "");

  function submit(event: Event) {
    event.preventDefault();
    if (!typed.value.trim()) void aiming.fire();
    else if (aiming.type(typed.value)) typed.value = "";
  }

  return (
    <form class="fire-control" onSubmit={submit}>
      <p class="hint">
        <span aria-live="polite">
          <span key={hint.count}>{hint.text}</span>
        </span>
        {!hint.text && advice(aiming)}
      </p>
      {aiming.rules.ammo !== null && <Weapons aiming={aiming} />}
      <div class="trigger">
        <input
          aria-label="Cell to fire at"
          translate={false}
          placeholder={aiming.notation.name("B4")}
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
        <button type="submit" class={isReady ? "primary" : ""} aria-disabled={!isReady}>
          {typed.value.trim() ? "Fire" : fireLabel(aiming)}
        </button>
        <ZoomTool board={boardOf(aiming.rules)} isZoomed={isZoomed} />
      </div>
    </form>
  );
}

function advice(aiming: Aiming): string {
  const [weapon, shots] = [aiming.weapon.value, aiming.shots.value];
  if (aiming.ammo.value === 0) return "You are out of ammunition.";
  if (weapon !== "gun") return EFFECTS[weapon];
  if (shots > 1) return `Aim up to ${shots}, then fire.`;
  if (matchMedia("(pointer: coarse)").matches) return "Tap a cell, then fire.";
  return aiming.isSalvo() ? "Aim at a cell, then fire." : "Click a cell, or type it.";
}

function fireLabel(aiming: Aiming): string {
  const [aimed, shots] = [aiming.aimed.value, aiming.shots.value];
  if (shots > 1) return `Fire ${aimed.length} of ${shots}`;
  return aimed[0] ? `Fire at ${aiming.notation.name(aimed[0])}` : "Fire";
}

function Weapons({ aiming }: { aiming: Aiming }) {
  return (
    <div class="weapons" role="radiogroup" aria-label={`Weapon. ${aiming.ammo.value} ammunition left`}>
      {WEAPONS.map((weapon) => (
        <label key={weapon} class="tool" title={EFFECTS[weapon]}>
          <input
            type="radio"
            name="weapon"
            aria-label={`${inWords(weapon)}, costs ${priceOf(aiming.rules, weapon)}`}
            checked={aiming.weapon.value === weapon}
            disabled={!aiming.canPay(weapon)}
            onChange={() => aiming.choose(weapon)}
          />
          <span class="price">
            <ToolIcon name={weapon} />
            {priceOf(aiming.rules, weapon)}
          </span>
          {inWords(weapon)}
        </label>
      ))}
    </div>
  );
}
