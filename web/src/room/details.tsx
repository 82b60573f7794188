import type { GameProps } from "../games/game";
import { DownloadButton } from "../replay/download";
import { QrCode } from "./qr-code";
import { ShareLink, usePublicLink } from "./share";
import { Sheet } from "./sheet";
import { isSoundOn, setSound } from "./sound";
import { Terms } from "./terms";

/** All that a game needs only now and then. */
export function Details({ table, room }: GameProps) {
  const isOnline = table.venue === "online";
  return (
    <Sheet icon="more" title="This game" class="quiet">
      <Terms {...room.opened} />
      <label class="sound-switch">
        Sound
        <input
          type="checkbox"
          checked={isSoundOn.value}
          onChange={(event) => setSound(event.currentTarget.checked)}
        />
      </label>
      {isOnline && room.opened.watchable && !room.closed && <WatchLink roomCode={room.opened.roomCode} />}
      {isOnline && <DownloadButton room={room} />}
    </Sheet>
  );
}

function WatchLink({ roomCode }: { roomCode: string }) {
  const link = usePublicLink(`watch/${roomCode}`);
  return (
    <>
      <h3>Invite others to watch</h3>
      <ShareLink label="Watch link" link={link} />
      <QrCode text={link} />
    </>
  );
}
