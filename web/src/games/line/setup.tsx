import type { LineRules } from "../../protocol/generated";
import { Choice, FirstChoice, squares } from "../../widgets/choice";
import { boardOf } from "../board";
import type { Setup } from "../game";

export const LINE: LineRules = { size: 4, first: "host" };
const LINE_SIZES = squares(3, 6);
export const TOGETHER_PATHS = LINE_SIZES.map(([size]) => `/together/${size}`);

export const lineSetup: Setup<LineRules> = {
  tagline: (rules) =>
    `Sid Sackson’s Hold That Line, on ${boardOf(rules).dimensions} dots. The last to draw loses.`,
  howToPlay: (rules) => [
    `Take turns to draw straight lines over ${boardOf(rules).dimensions} dots: across, down or diagonally, as far as you like.`,
    "The first line goes anywhere. Each later one starts from an end of the path.",
    "A line may not touch or cross the path.",
    "Whoever draws the last line loses.",
    "Hold That Line was designed by Sid Sackson.",
  ],
  levelNotes: { easy: "Draws at random", medium: "Looks ahead", hard: "Plays it out", expert: "Sets traps" },
  hasSecrets: false,
  offline: ({ size }) => ({
    path: `/together/${size}`,
    label: "Two on one screen",
    note: "Works offline",
    keeps: ["size"],
  }),
  Emblem: () => (
    <>
      <path class="emblem-dots" d="M10 10h29M10 24h29M10 38h29" />
      <path class="emblem-path" d="M10 38V10l14 14 14-14v14" />
    </>
  ),
  RulesForm: ({ rules, change }) => (
    <div class="fields">
      <Choice label="Dots" value={rules.size} options={LINE_SIZES} onChoose={(size) => change({ size })} />
      <FirstChoice value={rules.first} onChoose={(first) => change({ first })} />
    </div>
  ),
};
