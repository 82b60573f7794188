import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { appUrl, isLoopback, publicLink } from "../net/address";
import { config } from "../net/config";
import { loadConfig } from "../net/remembered";

export function usePublicLink(path: string): string {
  // The link depends on the settings, so try again if they did not come at the start.
  useEffect(() => void loadConfig(), []);
  return publicLink(path, config.value, appUrl(".").href);
}

interface ShareProps {
  label: string;
  link: string;
  /** Further buttons. */
  children?: ComponentChildren;
}

export function ShareLink({ label, link, children }: ShareProps) {
  const field = useRef<HTMLInputElement>(null);
  const outcome = useSignal("");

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

  // Closing the share sheet needs no answer. If it would not open, copying is the next best thing.
  const share = () =>
    navigator
      .share({ title: "Fleetfire", url: link })
      .catch((error) => (error.name === "AbortError" ? undefined : copy()));

  return (
    <>
      <div class="share-link">
        <input ref={field} readOnly aria-label={label} value={link} onFocus={() => field.current?.select()} />
        <button type="button" onClick={copy}>
          Copy
        </button>
        {"share" in navigator && (
          <button type="button" onClick={share}>
            Share
          </button>
        )}
        {children}
        <p aria-live="polite">{outcome.value && <span class="notice">{outcome.value}</span>}</p>
      </div>
      {config.value.version && isLoopback(link) && (
        <p class="notice">
          This link works on this computer only. For friends on your network, start the server with{" "}
          <code translate={false}>make run HOST=0.0.0.0</code> or{" "}
          <code translate={false}>--host 0.0.0.0</code>.
        </p>
      )}
    </>
  );
}
