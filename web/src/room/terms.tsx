import { gameWith } from "../games/registry";
import type { RoomInfo } from "../protocol";
import { fairPlayPromise } from "./fair-play";
import { Icon, type IconName } from "./icon";

type TermsProps = Pick<RoomInfo, "rules" | "turnSeconds" | "verified" | "watchable">;

/** What a player agrees to by taking a seat. */
export function Terms({ rules, turnSeconds, verified, watchable }: TermsProps) {
  const game = gameWith(rules);
  const terms: [IconName, string | false | undefined][] = [
    ["flag", game?.describe(rules)],
    ["clock", turnSeconds ? `Each turn has ${turnSeconds} seconds. Running out of time loses.` : false],
    ["shield", verified && game && fairPlayPromise(game)],
    ["eye", watchable && "Anyone with the code can watch, but cannot read the chat."],
  ];
  return (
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
  );
}
