/** What the player has set up in the menu. It lasts until the page is closed or reloaded. */

import { computed, signal } from "@preact/signals";
import type { Setup } from "../games/game";
import { LINE } from "../games/line/setup";
import { CLASSIC } from "../games/naval/local";
import { setupFor } from "../games/registry";
import { catalog } from "../net/catalog";
import type { CreateRoom, Rules } from "../protocol";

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

export const chosenGame = signal("classic");

export const PLAIN_ROOM = { turnSeconds: null as number | null, verified: false, watchable: false };
export const roomOptions = signal(PLAIN_ROOM);

export function optionsFor({ setup }: Offer): typeof PLAIN_ROOM {
  return { ...roomOptions.value, verified: setup.hasSecrets && roomOptions.value.verified };
}

const changes = signal<Record<string, Partial<Rules>>>({});

export function rulesChosenFor(game: string): Partial<Rules> | undefined {
  return changes.value[game];
}

export function rulesOf(offer: Offer): Rules {
  // A game that is given ammunition starts from the prices of one that has it already.
  const prices = offers.value.map(({ rules }) => "prices" in rules && rules.prices).find(Boolean);
  const changed = rulesChosenFor(offer.game);
  return { ...(changed && "ammo" in changed && { prices }), ...offer.rules, ...changed } as Rules;
}

export function changeRules(offer: Offer, fields: Partial<Rules>): void {
  const standard: Record<string, unknown> = { ...offer.rules };
  const differing = Object.entries({ ...rulesChosenFor(offer.game), ...fields }).filter(
    ([field, value]) => JSON.stringify(value) !== JSON.stringify(standard[field]),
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
  return { game: offer.game, rules: rulesChosenFor(offer.game), ...optionsFor(offer) };
}
