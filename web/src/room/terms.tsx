import { gameFor, setupFor } from "../games/registry";
import type { RoomInfo } from "../protocol";
import { Icon, type IconName } from "../widgets/icon";
import { Instructions } from "../widgets/instructions";
import { fairPlayPromise } from "./fair-play";

type TermsProps = Pick<RoomInfo, "rules" | "turnSeconds" | "verified" | "watchable">;

/** What a player agrees to by taking a seat. */
export function Terms({ rules, turnSeconds, verified, watchable }: TermsProps) {
  const setup = setupFor({ rules });
  const terms: [IconName, string | false | undefined][] = [
    ["flag", gameFor({ rules })?.describe(rules)],
    ["clock", turnSeconds ? `Each turn has ${turnSeconds} seconds. Running out of time loses.` : false],
    ["shield", verified && setup && fairPlayPromise(setup)],
    ["eye", watchable && "Anyone with the code can watch, but cannot read the chat."],
  ];
  return (
    <>
      <ul class="terms">
        {terms.map(
          ([icon, sentence]) =>
            sentence && (
              <li key={icon}>
                <Icon name={icon} />
                {sentence}
              </li>
            ),
        )}
      </ul>
      <details class="guide">
        <summary>How to play</summary>
        <Instructions steps={setup?.howToPlay(rules) ?? []} />
      </details>
    </>
  );
}
