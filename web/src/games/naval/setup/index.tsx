import type { NavalRules } from "../../../protocol";
import { Later, NAVAL_FORM } from "../../../widgets/later";
import type { Setup } from "../../game";
import { faultIn } from "./faults";
import { hasShapedShips, howToPlay, tagline } from "./wording";

/** A picture of the rule that stands out most. */
function Emblem({ rules }: { rules: NavalRules }) {
  if (rules.wind) {
    return (
      <>
        <path d="m9 30 37 5-8 9-25-3zM19 29l1-6 6 1 1-7 3 .5-1 7 7 1-1 6z" />
        <path class="emblem-fire" d="M2 7h26V3l10 6-10 6v-4H2zM2 17h14v4H2z" />
      </>
    );
  }
  if (rules.islands?.length) {
    return (
      <>
        <path d="M3 42q19-17 42 0zM21 35q0-11 4-20l3 1q-3 9-2 19z" />
        <path
          class="emblem-fire"
          d="M26 17Q16 12 8 21q1-13 15-10-1-5-7-7 10-2 12 6 10-7 16 5-8-4-14-1 8 3 7 12-3-7-11-9z"
        />
      </>
    );
  }
  if (rules.ammo) {
    return (
      <>
        <circle cx="21" cy="29" r="13" />
        <path d="m26 16 4-4 7 7-4 4z" />
        <path class="emblem-fire" d="m39 2 1.8 5 5.2 1-4 3.6 1 5.4-4.7-2.7-4.8 2.2 1.2-5.2L31 7.5l5.3-.6z" />
      </>
    );
  }
  if (hasShapedShips(rules)) {
    return (
      <>
        <path d="M5 6h8v8H5zM5 15.5h8v8H5zM5 25h8v8H5zM5 34.5h8v8H5zM14.5 34.5h8v8h-8zM24 34.5h8v8h-8z" />
        <path class="emblem-fire" d="M26 6h8v8h-8zM16.5 15.5h8v8h-8zM26 15.5h8v8h-8zM35.5 15.5h8v8h-8z" />
      </>
    );
  }
  if (rules.again !== "never" || rules.salvo !== 1) {
    return (
      <>
        <path d="M3 11h7l10 13-10 13H3l10-13zM15 11h7l10 13-10 13h-7l10-13z" />
        <path class="emblem-fire" d="M27 11h7l10 13-10 13h-7l10-13z" />
      </>
    );
  }
  return (
    <>
      <path d="M2 29h44l-7 11H7zM13 27v-7h7v-5h3V6h2v9h4v5h5v7zM35 27v-3l9-3v2l-5 2v2z" />
      <path class="emblem-fire" d="M22 6v6l-9-3z" />
    </>
  );
}

export const navalSetup: Setup<NavalRules> = {
  tagline,
  howToPlay,
  fault: faultIn,
  levelNotes: {
    easy: "Fires at random",
    medium: "Follows up hits",
    hard: "Counts the odds",
    expert: "Spares nothing",
  },
  hasSecrets: true,
  offline: () => ({ path: "/single", label: "Play offline", note: "Classic, on this device", keeps: [] }),
  Emblem,
  RulesForm: (props) => (
    <Later
      from={NAVAL_FORM}
      part="The form for the rules"
      show={({ RulesForm }) => <RulesForm {...props} />}
    />
  ),
};
