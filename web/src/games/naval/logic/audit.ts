import type { NavalRules } from "../../../protocol";
import type { Sea } from "./battle";
import { answer, commitment, isLegalFleet } from "./fleet";

/**
 * Whether a sea's revealed fleet is the one committed to, is legal, and makes every answer true.
 * Null while nothing is revealed. It takes nothing on the server's word.
 */
export function isHonest(rules: NavalRules, sea: Sea): boolean | null {
  if (!sea.revealed) return null;
  const { salt, fleet } = sea.revealed;
  if (!isLegalFleet(rules, fleet)) return false;
  if (sea.commitment !== null && sea.commitment !== commitment(salt, fleet)) return false;
  const truth = answer(rules, fleet, [], [...sea.strikes.keys()]);
  return [...sea.strikes.values()].every(
    ({ outcome, ship }, index) =>
      outcome === truth[index]?.outcome && (ship ?? undefined) === truth[index].ship,
  );
}
