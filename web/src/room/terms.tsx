import type { ComponentChildren } from "preact";
import { gameFor, setupFor } from "../games/registry";
import type { EventOf, RoomInfo, Seat } from "../protocol";
import { awayMs } from "../table/limits";
import { Icon, type IconName } from "../widgets/icon";
import { Instructions } from "../widgets/instructions";
import { duration } from "./durations";
import { fairPlayPromise } from "./fair-play";

interface TermsProps
  extends Pick<RoomInfo, "game" | "rules" | "turnSeconds" | "verified" | "watchable" | "pace">,
    Partial<Pick<EventOf<"OPENED">, "readSeconds" | "awaySeconds" | "quickMatch">> {
  /** The seat that is called "you". */
  viewer: Seat | null;
  /** Such a game has no limits. */
  isOnDevice?: boolean;
  /** Who starts, where the rules do not say. */
  starter?: string;
  /** More about the limits. */
  children?: ComponentChildren;
}

// The server's.
const LEAST_PLACING_SECONDS = 60;

function starterInWords({ rules: { first }, viewer, quickMatch }: TermsProps): string {
  if (first === "random") return "A coin toss decides who starts.";
  if (viewer) return `${first === viewer ? "You start" : "Your opponent starts"} the first game.`;
  return `${quickMatch && first === "host" ? "Whoever has waited longer" : `The ${first}`} starts the first game.`;
}

function limitsInWords(
  { pace, turnSeconds, readSeconds, awaySeconds }: TermsProps,
  hasFleets: boolean,
): string {
  const placing = duration(Math.max(turnSeconds ?? 0, LEAST_PLACING_SECONDS) * 1000);
  const read = readSeconds && duration(readSeconds * 1000);
  if (pace === "relaxed") {
    return `The game waits for you: come and go as you like.${read ? ` Each move may take ${read}.` : ""}`;
  }
  return [
    turnSeconds &&
      `Each turn has ${duration(turnSeconds * 1000)}${hasFleets ? `, and placing your fleet ${placing}` : ""}. Running out of time loses.`,
    `The game is live: whoever is away for ${duration(awayMs({ awaySeconds }))} loses.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** What a player agrees to by taking a seat. */
export function Terms(props: TermsProps) {
  const { game, rules, verified, watchable, isOnDevice, children } = props;
  const setup = setupFor({ rules });
  const hasFleets = Boolean(setup?.hasSecrets);
  const unveiling = hasFleets && verified ? " They see both fleets when the game ends." : "";
  const terms: [IconName, ComponentChildren][] = [
    ["flag", gameFor({ rules })?.describe(rules)],
    ["play", props.starter ?? starterInWords(props)],
    ["clock", !isOnDevice && limitsInWords(props, hasFleets)],
    ["shield", !isOnDevice && setup && fairPlayPromise(setup, verified)],
    ["eye", watchable && `Anyone with the code can watch, but cannot read the chat.${unveiling}`],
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
        <Instructions steps={setup?.howToPlay(rules, game) ?? []} />
      </details>
    </>
  );
}
