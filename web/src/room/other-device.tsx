import { useState } from "preact/hooks";
import type { GameProps } from "../games/game";
import { gameFor } from "../games/registry";
import { handoverPath } from "../table/handover";
import { loadSeat } from "../table/saved-seat";
import { QrCode } from "./qr-code";
import { ShareLink, usePublicLink } from "./share";

// A longer link makes modules too small to scan from a phone's screen.
const LONGEST_SCANNED = 1200;

/** The link appears only on request: whoever can see the screen can scan it. */
export function OtherDevice({ table, room }: GameProps) {
  const [isShown, setIsShown] = useState(false);
  const saved = table.seat && loadSeat(room.opened.roomCode, table.seat);
  if (!saved) return null;
  if (isShown) {
    const secret = gameFor(room.opened)?.secretInUse?.(room, saved.seat, table.secret.value);
    return <Handover path={handoverPath(saved, secret)} />;
  }
  return (
    <button type="button" onClick={() => setIsShown(true)}>
      Continue on another device
    </button>
  );
}

function reveal(section: HTMLElement | null) {
  section?.focus();
  section?.scrollIntoView();
}

function Handover({ path }: { path: string }) {
  const link = usePublicLink(path);
  return (
    <section class="link-section" tabIndex={-1} ref={reveal}>
      <h3>Continue on another device</h3>
      <p class="notice">
        <strong>This link is your seat.</strong> Whoever has it can see your fleet and play as you, so send it
        to nobody else.
      </p>
      {link.length <= LONGEST_SCANNED ? (
        <QrCode text={link} isLong />
      ) : (
        <p class="muted">Your fleet is too large for a QR code. Use the link.</p>
      )}
      <ShareLink label="Link to your seat" link={link} />
    </section>
  );
}
