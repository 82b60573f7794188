import type { ComponentChildren } from "preact";
import { gameFor, setupFor } from "../games/registry";
import type { EventOf, RoomInfo } from "../protocol";
import { awayMs } from "../table/limits";
import { Icon, type IconName } from "../widgets/icon";
import { Instructions } from "../widgets/instructions";
import { duration } from "./durations";
import { fairPlayPromise } from "./fair-play";

interface TermsProps
  extends Pick<RoomInfo, "rules" | "turnSeconds" | "verified" | "watchable" | "pace">,
    Partial<Pick<EventOf<"OPENED">, "readSeconds" | "awaySeconds">> {
  /** Such a game has no limits. */
  isOnDevice?: boolean;
  /** More about the limits. */
  children?: ComponentChildren;
}

function limitsInWords({ pace, turnSeconds, readSeconds, awaySeconds }: TermsProps): string {
  const read = readSeconds && duration(readSeconds * 1000);
  if (pace === "relaxed") {
    return `The game waits for you: come and go as you like.${read ? ` Each move may take ${read}.` : ""}`;
  }
  return [
    turnSeconds && `Each turn has ${duration(turnSeconds * 1000)}. Running out of time loses.`,
    `The game is live: whoever is away for ${duration(awayMs({ awaySeconds }))} loses.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** What a player agrees to by taking a seat. */
export function Terms(props: TermsProps) {
  const { rules, verified, watchable, isOnDevice, children } = props;
  const setup = setupFor({ rules });
  const terms: [IconName, string | false | undefined][] = [
    ["flag", gameFor({ rules })?.describe(rules)],
    ["clock", !isOnDevice && limitsInWords(props)],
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
                <span>
                  {sentence}
                  {icon === "clock" && children}
                </span>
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
