import { useState } from "preact/hooks";
import { get } from "../net/api";
import { isOnline, isServerSilent } from "../net/reachability";
import type { Maintenance } from "../protocol";
import { isVisible } from "../visibility";
import { usePolling } from "../widgets/use-polling";

const POLL_MS = 15_000;

/** The operator's message, for as long as no new game can start. */
export function MaintenanceNotice() {
  const [message, setMessage] = useState<string | null>(null);
  usePolling(() => {
    if (!isOnline.value || isServerSilent.value || !isVisible.value) return;
    get<Maintenance>("maintenance").then(
      (answer) => setMessage(answer.message),
      () => setMessage(null),
    );
  }, POLL_MS);
  if (!message) return null;
  return (
    <p class="notice" role="status">
      No new game can start during maintenance: {message}
    </p>
  );
}
