import type { GameProps } from "../games/game";
import { DownloadButton } from "../replay/download";
import { Switch } from "../widgets/choice";
import { PanelButton } from "../widgets/panel-button";
import { QrCode } from "./qr-code";
import { ShareLink, usePublicLink } from "./share";
import { isSoundOn, setSound } from "./sound";
import { Terms } from "./terms";

/** All that a game needs only now and then. */
export function Details({ table, room }: GameProps) {
  const isOnline = table.venue === "online";
  return (
    <PanelButton icon="more" title="This game" class="quiet">
      <Switch
        label="Sound"
        meaning="For shots, your turn and a friend's arrival."
        isOn={isSoundOn.value}
        onChoose={setSound}
      />
      <Terms {...room.opened} />
      {isOnline && <DownloadButton room={room} />}
      {isOnline && room.opened.watchable && !room.closed && <WatchLink roomCode={room.opened.roomCode} />}
    </PanelButton>
  );
}

function WatchLink({ roomCode }: { roomCode: string }) {
  const link = usePublicLink(`watch/${roomCode}`);
  return (
    <section class="watch-link">
      <h3>Invite others to watch</h3>
      <ShareLink label="Watch link" link={link} />
      <QrCode text={link} />
    </section>
  );
}
