/** What the player has set up in the menu. It is stored, since a fleet takes a while to draw. */

import { computed, effect, signal } from "@preact/signals";
import type { Setup } from "../games/game";
import { LINE } from "../games/line/setup";
import { CLASSIC } from "../games/naval/local";
import { setupFor } from "../games/registry";
import { catalog } from "../net/catalog";
import type { CreateRoom, Rules } from "../protocol";
import { isObject, list, matching, object, oneOf, optional, whole } from "../protocol/checks";
import * as storage from "../storage";

export interface Offer {
  game: string;
  title: string;
  rules: Rules;
  levels: string[];
  setup: Setup;
}

// What there is to show before the server has ever answered.
const BUILT_IN = [
  { game: "classic", rules: CLASSIC, levels: ["easy", "medium", "hard", "expert"] },
  { game: "line", rules: LINE, levels: ["easy", "medium", "hard", "expert"] },
];

/** For a game or a level: `sea_wolf` is "Sea wolf", and a name of two letters is its initials. */
export function titleOf(name: string): string {
  if (name.length <= 2) return name.toUpperCase();
  return name.charAt(0).toUpperCase() + name.slice(1).replace(/[_-]/g, " ");
}

/** The server's games, but for any whose rules this release does not wholly understand. */
export const offers = computed(() =>
  (catalog.value.length > 0 ? catalog.value : BUILT_IN).flatMap((info): Offer[] => {
    const { game, rules, levels } = info;
    const setup = setupFor(info);
    return setup ? [{ game, title: titleOf(game), rules, levels, setup }] : [];
  }),
);

export const PLAIN_ROOM = { turnSeconds: null as number | null, verified: false, watchable: false };

const PLAIN = { version: 1, game: "classic", room: PLAIN_ROOM, rules: {} as Record<string, Partial<Rules>> };
const isDrawn = object({
  fleet: optional(list(object({ ship: matching(/./), shape: list(matching(/^[*.]+$/), 1) }), 1)),
});
const areChoices = object({
  version: oneOf(1),
  game: matching(/./),
  room: object({ turnSeconds: optional(whole(1)) }),
  rules: (games) => isObject(games) && Object.values(games).every(isDrawn),
});
const stored = storage.read("choices");
const saved = areChoices(stored) ? (stored as typeof PLAIN) : PLAIN;

export const chosenGame = signal(saved.game);
export const roomOptions = signal(saved.room);
const changes = signal(saved.rules);

// Only after a change: a tab that merely opens must not write over another's.
let isChanged = false;
effect(() => {
  const choices = { ...PLAIN, game: chosenGame.value, room: roomOptions.value, rules: changes.value };
  if (isChanged) storage.write("choices", choices);
  isChanged = true;
});

export function optionsFor({ setup }: Offer): typeof PLAIN_ROOM {
  return { ...roomOptions.value, verified: setup.hasSecrets && roomOptions.value.verified };
}

export function rulesChosenFor(offer: Offer): Partial<Rules> | undefined {
  const changed = changes.value[offer.game];
  // Another release may have stored rules that this one does not know.
  return setupFor({ rules: { ...offer.rules, ...changed } }) === offer.setup ? changed : undefined;
}

export function rulesOf(offer: Offer): Rules {
  // A game that is given ammunition starts from the prices of one that has it already.
  const prices = offers.value.map(({ rules }) => "prices" in rules && rules.prices).find(Boolean);
  const changed = rulesChosenFor(offer);
  return { ...(changed && "ammo" in changed && { prices }), ...offer.rules, ...changed } as Rules;
}

const faults = computed(
  () =>
    new Map(
      offers.value.map((offer) => [offer.game, rulesChosenFor(offer) && offer.setup.fault?.(rulesOf(offer))]),
    ),
);

/** Why the game cannot be played as the player has changed it. */
export function faultOf(offer: Offer): string | null {
  return faults.value.get(offer.game) ?? null;
}

export function changeRules(offer: Offer, fields: Partial<Rules>): void {
  const standard: Record<string, unknown> = { ...offer.rules };
  const differing = Object.entries({ ...rulesChosenFor(offer), ...fields }).filter(
    ([field, value]) => JSON.stringify(value ?? null) !== JSON.stringify(standard[field] ?? null),
  );
  const { [offer.game]: _, ...others } = changes.value;
  changes.value = differing.length > 0 ? { ...others, [offer.game]: Object.fromEntries(differing) } : others;
}

export function resetChoices(offer: Offer): void {
  const { [offer.game]: _, ...others } = changes.value;
  changes.value = others;
  roomOptions.value = PLAIN_ROOM;
}

export function roomRequest(offer: Offer): CreateRoom {
  return { game: offer.game, rules: rulesChosenFor(offer), ...optionsFor(offer) };
}
