import type { NavalRules } from "../../../protocol";
import type { Sea } from "./battle";
import { answer, commitment, isLegalFleet } from "./fleet";
import { fleetAfter } from "./wind";

/**
 * Whether a sea's revealed fleet is the one committed to, is legal, and makes every answer true as it drifts.
 * Null while nothing is revealed. It takes nothing on the server's word.
 */
export function isHonest(rules: NavalRules, sea: Sea): boolean | null {
  if (!sea.revealed) return null;
  const { salt, fleet } = sea.revealed;
  if (!isLegalFleet(rules, fleet)) return false;
  if (sea.commitment !== null && sea.commitment !== commitment(salt, fleet)) return false;
  return [...sea.gusts, sea].every(({ strikes }, gusts) => {
    const truth = answer(rules, fleetAfter(rules, fleet, sea.gusts.slice(0, gusts)), [], [...strikes.keys()]);
    return [...strikes.values()].every(
      ({ outcome, ship }, index) =>
        outcome === truth[index]?.outcome && (ship ?? undefined) === truth[index].ship,
    );
  });
}
