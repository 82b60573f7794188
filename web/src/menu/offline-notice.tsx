import { useEffect } from "preact/hooks";
import { Link } from "wouter-preact";
import { probeServer } from "../net/api";
import { isOnline, isServerSilent } from "../net/reachability";

// The browser announces a network's return, but not a server's.
const PROBE_MS = 5000;

/** Shows while the device has no network or the server is down, with what can be played all the same. */
export function OfflineNotice() {
  const isDown = isServerSilent.value;
  useEffect(() => {
    if (!isDown) return;
    const probing = setInterval(() => document.hidden || probeServer(), PROBE_MS);
    return () => clearInterval(probing);
  }, [isDown]);

  if (!isDown) return null;
  return (
    <nav class="offline-games notice" aria-label="Offline games">
      <p>{isOnline.value ? "The server is out of reach." : "You are offline."} These need no connection:</p>
      <Link href="/single" class="button primary">
        Classic against the computer
      </Link>
      <Link href="/together" class="button">
        Line for two
      </Link>
    </nav>
  );
}
