import { Link } from "wouter-preact";
import type { GameProps } from "../games/game";
import { secondTry } from "../table/matching";
import { Page } from "../widgets/page";
import { Elapsed } from "./timer";

export const SEEKING = "Looking for an opponent";

export const FELL_THROUGH =
  "That match fell through before it began, so nobody won it. You are first in line.";

export function Radar() {
  return <div class="radar" aria-hidden="true" />;
}

/** The wait for a stranger. Any way out of this screen gives up the place: see `resumeSeat`. */
export function Seeking({ table, room }: GameProps) {
  const link = table.connection.value;
  return (
    <Page title={SEEKING}>
      <div class="seeking">
        <Radar />
        <p>
          Waiting for <Elapsed clock={table} since={room.opened.at} />
          <br />
          <span class="muted">You meet the next person who asks for this game.</span>
        </p>
      </div>
      {secondTry.value === room.opened.roomCode && <p class="notice">{FELL_THROUGH}</p>}
      {link.state === "reconnecting" && (
        <p class="notice" role="alert">
          {link.sentence} Trying again.
        </p>
      )}
      <div class="actions">
        <Link href={`/computer/${room.opened.game}/medium`} class="button primary" replace>
          Play the computer instead
        </Link>
        <Link href="/" class="button" replace>
          Cancel
        </Link>
      </div>
    </Page>
  );
}
