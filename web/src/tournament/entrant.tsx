/** Entering, and an entrant's own card. */

import { useState } from "preact/hooks";
import { Problem } from "../net/problem";
import type { TournamentStanding } from "../protocol";
import { QrCode } from "../room/qr-code";
import { ShareLink, usePublicLink } from "../room/share";
import { ConfirmButton } from "../widgets/confirm";
import { chosenName, NameField } from "../widgets/name-field";
import { NotifySwitch } from "../widgets/notify-switch";
import { type PartProps, useOrders } from "./organiser";
import { handoverPath, placeIn } from "./places";
import { ask, enter } from "./requests";
import { EntrantName } from "./standings";
import { ownSentence } from "./wording";

export function EntryForm({ info, refresh }: PartProps) {
  const { give, isBusy, notice } = useOrders(refresh);
  function submit(event: Event) {
    event.preventDefault();
    give(async () => {
      const name = chosenName();
      if (!name) throw new Problem("bad-request", "Type a name, so that the others know who you are.");
      return enter(info.code, name, info.watchToken);
    });
  }
  return (
    <form class="form-row" onSubmit={submit}>
      <NameField label="Your name" />
      <button type="submit" class={placeIn(info.code).organiser ? undefined : "primary"} aria-busy={isBusy}>
        Enter
      </button>
      {notice}
    </form>
  );
}

export function OwnCard({ info, refresh, row }: PartProps & { row: TournamentStanding }) {
  const { give, notice } = useOrders(refresh);
  const isIn = row.status !== "withdrawn" && row.status !== "done";
  const withdraw = () => ask("DELETE", `/${info.code}/entrants/${row.id}`, placeIn(info.code).entrant);
  return (
    <section class="card own-card" aria-label="Your place">
      <div class="heading-row">
        <h2>
          <EntrantName row={row} />
        </h2>
        {isIn && (
          <ConfirmButton
            label="Withdraw"
            question="Withdraw from the tournament? You give up the matches that are left."
            onConfirm={() => give(withdraw)}
          />
        )}
      </div>
      <p role="status">{ownSentence(info, row)}</p>
      {notice}
      {isIn && <NotifySwitch />}
    </section>
  );
}

/** The link appears only on request: whoever can see the screen can scan it. */
export function OtherDevice({ code }: { code: string }) {
  const [isShown, setIsShown] = useState(false);
  const link = usePublicLink(handoverPath(code));
  return (
    <details class="guide" onToggle={(event) => setIsShown(event.currentTarget.open)}>
      <summary>Continue on another device</summary>
      {isShown && (
        <div class="link-section">
          <p class="notice">
            <strong>This link is your place.</strong> Whoever has it can act as you, so send it to nobody
            else.
          </p>
          <QrCode text={link} isLong />
          <ShareLink label="Link to your place" link={link} />
        </div>
      )}
    </details>
  );
}
