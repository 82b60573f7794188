import { PanelButton } from "../widgets/panel-button";
import { QrCode } from "./qr-code";
import { ShareLink, usePublicLink } from "./share";

/** A wide screen shows the QR code at once, and a narrow one on request. */
export function Invite({ roomCode }: { roomCode: string }) {
  const link = usePublicLink(`join/${roomCode}`);
  return (
    <aside class="invite card" aria-label="Invite a friend">
      <h2>
        Invite a friend <span class="room-code">{roomCode}</span>
      </h2>
      <ShareLink label="Join link" link={link}>
        <PanelButton icon="code" title="Scan to join">
          <QrCode text={link} />
          <p class="room-code">{roomCode}</p>
        </PanelButton>
      </ShareLink>
      <QrCode text={link} />
    </aside>
  );
}
