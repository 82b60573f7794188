import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { appUrl, isLoopback, joinLink } from "../net/address";
import { loadConfig } from "../net/api";
import { config } from "../net/config";

export function Invite({ roomCode }: { roomCode: string }) {
  const field = useRef<HTMLInputElement>(null);
  const outcome = useSignal("");
  const link = joinLink(roomCode, config.value, appUrl(".").href);
  // The link depends on the settings, so try again if they did not come at the start.
  useEffect(() => void loadConfig(), []);

  async function copy() {
    try {
      await navigator.clipboard.writeText(link);
      outcome.value = "Link copied.";
    } catch {
      // Plain http has no clipboard API.
      field.current?.select();
      outcome.value = document.execCommand("copy") ? "Link copied." : "The link is selected: copy it.";
    }
  }

  // Rejects when the player closes the share sheet, which needs no answer.
  const share = () => navigator.share({ title: "Fleetfire", url: link }).catch(() => {});

  return (
    <aside class="invite card" aria-label="Invite a friend">
      <h2>
        Invite a friend <span class="room-code">{roomCode}</span>
      </h2>
      <div class="invite-link">
        <input
          ref={field}
          readOnly
          aria-label="Join link"
          value={link}
          onFocus={() => field.current?.select()}
        />
        <button type="button" onClick={copy}>
          Copy
        </button>
        {"share" in navigator && (
          <button type="button" onClick={share}>
            Share
          </button>
        )}
      </div>
      <p class="muted" aria-live="polite">
        {outcome.value}
      </p>
      {config.value.version && isLoopback(link) && (
        <p class="notice">
          This link works on this computer only. For friends on your network, start the server with{" "}
          <code>make run HOST=0.0.0.0</code> or <code>--host 0.0.0.0</code>.
        </p>
      )}
    </aside>
  );
}
