/** Shots in words. */

import type { EventOf, NavalRules, Strike } from "../../../protocol";
import { isolated } from "../../../room/wording";
import type { Notation } from "./notation";
import { shipTitle } from "./titles";

function outcomeOf(rules: NavalRules, { outcome, ship }: Strike): string {
  return outcome === "SUNK"
    ? `${ship ? isolated(shipTitle(rules, ship)) : "ship"} sunk`
    : outcome.toLowerCase();
}

/** Every cell with its answer, for a player who cannot see the board. */
export function inFull(
  rules: NavalRules,
  notation: Notation,
  salvo: readonly Strike[],
  burning: ReadonlySet<string>,
): string {
  return salvo
    .map((strike) => {
      const flames = strike.outcome === "HIT" && burning.has(strike.cell) ? ", burning" : "";
      return `${notation.name(strike.cell)}: ${outcomeOf(rules, strike)}${flames}.`;
    })
    .join(" ");
}

/** A few words, however large the salvo. */
export function inBrief(rules: NavalRules, notation: Notation, salvo: readonly Strike[]): string {
  const [first] = salvo;
  if (!first) return "";
  if (salvo.length === 1) return `${notation.name(first.cell)}: ${outcomeOf(rules, first)}`;
  const hits = salvo.filter(({ outcome }) => outcome !== "MISS").length;
  const sunk = salvo.filter(({ outcome }) => outcome === "SUNK").length;
  return hits === 0
    ? `${salvo.length} misses`
    : `${hits} of ${salvo.length} hit${sunk ? `, ${sunk} sunk` : ""}`;
}

export function gustInWords({ toward, forecast }: EventOf<"GUST">): string {
  const outlook = forecast ? `The next will blow ${forecast}.` : "That was the last.";
  return `A gust blew ${toward}. Ships not at anchor have drifted, and misses are open again. ${outlook}`;
}
