import type { GameProps } from "../games/game";
import { DownloadButton } from "../replay/download";
import { lifetimeOf } from "../table/limits";
import { Switch } from "../widgets/choice";
import { NotifySwitch } from "../widgets/notify-switch";
import { PanelButton } from "../widgets/panel-button";
import { OtherDevice } from "./other-device";
import { QrCode } from "./qr-code";
import { ShareLink, usePublicLink } from "./share";
import { isSoundOn, setSound } from "./sound";
import { Terms } from "./terms";
import { TimeLeft } from "./timer";

/** All that a game needs only now and then. */
export function Details({ table, room }: GameProps) {
  const isOnline = table.venue === "online";
  const isSeated = isOnline && table.seat && !room.closed;
  const lifetime = lifetimeOf(room);
  return (
    <PanelButton icon="more" title="This game" class="quiet">
      <Switch
        label="Sound"
        meaning="For shots, your turn and a friend's arrival."
        isOn={isSoundOn.value}
        onChoose={setSound}
      />
      {isSeated && <NotifySwitch />}
      <Terms {...room.opened} viewer={table.viewer} isOnDevice={!isOnline}>
        {lifetime?.kind === "lifetime" && (
          <>
            {" "}
            This round has <TimeLeft clock={table} due={lifetime.due} /> left. Then{" "}
            {room.opened.turnSeconds ? "the slower player loses" : "it ends without a winner"}.
          </>
        )}
      </Terms>
      {isSeated && <OtherDevice table={table} room={room} />}
      {isOnline && <DownloadButton room={room} />}
      {isOnline && room.opened.watchable && !room.closed && <WatchLink roomCode={room.opened.roomCode} />}
    </PanelButton>
  );
}

function WatchLink({ roomCode }: { roomCode: string }) {
  const link = usePublicLink(`watch/${roomCode}`);
  return (
    <section class="link-section">
      <h3>Invite others to watch</h3>
      <ShareLink label="Watch link" link={link} />
      <QrCode text={link} />
    </section>
  );
}
