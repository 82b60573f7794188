/** Naval rules in sentences. */

import type { NavalRules } from "../../../protocol";
import { boardOf } from "../../board";
import { notationFor } from "../logic/notation";

/** Whether the rules write this ship as one row of `*`, so that its length says all about it. */
export function isPlainRow(shape: readonly string[]): boolean {
  return shape.length === 1 && !shape[0]?.includes(".");
}

export function hasShapedShips({ fleet }: NavalRules): boolean {
  return fleet.every(({ shape }) => !isPlainRow(shape));
}

function ships(rules: NavalRules): string {
  const count = rules.fleet.length;
  return `${count} ${hasShapedShips(rules) ? "shaped " : ""}${count === 1 ? "ship" : "ships"}`;
}

/** Such as "10×12 sea with 8 islands". */
function sea(rules: NavalRules): string {
  const { dimensions, islands, wraps } = boardOf(rules);
  const traits = [
    islands.size && (islands.size > 1 ? `${islands.size} islands` : "an island"),
    wraps && "joined edges",
  ].filter(Boolean);
  return `${dimensions} sea${traits.length > 0 ? ` with ${traits.join(" and ")}` : ""}`;
}

function gusts({ every, gusts }: NonNullable<NavalRules["wind"]>): string {
  const times = gusts > 1 ? `${gusts} times in all` : "once only";
  return `After ${every > 1 ? `${every} turns` : "a turn"} each, a gust moves the ships one cell as forecast, ${times}.`;
}

function seaSteps({ islands, wrap, wind }: NavalRules): string[] {
  return [
    islands?.length && "No ship lies on an island, and no shot is aimed at one.",
    wrap &&
      "Opposite edges are joined: a ship can lie across one, and whatever crosses it comes in on the other side.",
    wind &&
      `${gusts(wind)} A ship that was hit lies at anchor. Land, or a ship that stays, holds up another.`,
    wind &&
      "After a gust you may fire at your misses again. Empty water drifts too: a dotted ring is probably empty, and a wave surely is.",
    wind && !wrap && "Ships pile up on the shore that the wind blows toward.",
  ].filter((step) => typeof step === "string");
}

export function tagline(rules: NavalRules): string {
  const twists = [
    rules.wind && "Gusts move every ship that has not been hit.",
    rules.ammo && `${rules.ammo} rounds to spend on guns, bombs and fire.`,
    rules.salvo !== 1 && "Fire a whole salvo each turn.",
    rules.again !== "never" && `${rules.again === "hit" ? "Hit" : "Sink"} a ship, and you shoot again.`,
  ];
  const twist = twists.filter(Boolean).join(" ") || "One shot a turn; sink them all to win.";
  return `${ships(rules)} on a ${sea(rules)}. ${twist}`;
}

const SALVOES: Record<string, string> = {
  1: "one cell",
  enemy_ships: "one cell for each enemy ship afloat",
  own_ships: "one cell for each of your ships afloat",
  desperation: "one cell, and one more for each ship you have lost",
};
const AGAIN = { never: "", hit: " After a hit you shoot again.", sunk: " After a sinking you shoot again." };
const ANNOUNCE = {
  ship: "You learn whether you hit, and which ship you sank.",
  sunk: "You learn whether you hit or sank a ship, but not which.",
  hit: "You learn whether you hit, but never that a ship has sunk.",
};

/** Silent only where a rule is as everybody knows it. */
export function summary(rules: NavalRules): string {
  const { touching, salvo, again, announce, ammo, prices } = rules;
  const sentences = [
    `Battleship on a ${sea(rules)}, with ${ships(rules)} each${touching ? "" : " that may not touch"}.`,
    salvo !== 1 && `Each turn you fire at ${salvoInWords(salvo)}.`,
    AGAIN[again].trim(),
    rules.wind && `${gusts(rules.wind)} A ship that was hit stays.`,
    announce !== "ship" && ANNOUNCE[announce],
    ammo && `You have ${ammo} rounds.`,
    ammo && prices && `A bomb costs ${prices.bomb}, and an incendiary ${prices.incendiary}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function salvoInWords(salvo: NavalRules["salvo"]): string {
  return SALVOES[salvo] ?? `up to ${salvo} cells`;
}

export function howToPlay(rules: NavalRules, game: string): string[] {
  const { touching, salvo, again, announce, ammo, prices } = rules;
  const { explanation } = notationFor(game, boardOf(rules));
  const apart = touching ? "" : " Ships may not touch, not even at corners.";
  const steps = [
    `Hide ${ships(rules)} on your ${boardOf(rules).dimensions} sea.${apart}`,
    `On your turn, fire at ${salvoInWords(salvo)}.${AGAIN[again] ?? ""}`,
    ...(explanation ? [explanation] : []),
    ANNOUNCE[announce],
    ...seaSteps(rules),
  ];
  if (!ammo) return [...steps, "Sink the whole enemy fleet to win."];
  const costing = (price?: number) => (price ? ` for ${price}` : "");
  return [
    ...steps,
    `You have ${ammo} rounds. The gun strikes a cell for 1, and a bomb strikes 3×3 cells${costing(prices?.bomb)}.`,
    `An incendiary strikes a cell${costing(prices?.incendiary)}. If it hits, fire spreads with each later shot of yours.`,
    "Sink the whole enemy fleet to win. If both of you run out of rounds, more hits win.",
  ];
}
