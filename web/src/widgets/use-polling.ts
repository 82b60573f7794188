import { useEffect } from "preact/hooks";
import { isOnline, isServerSilent } from "../net/reachability";
import { isVisible } from "../visibility";

/** Asks at once, at each interval, and whenever the page, the network or the server comes or goes. */
export function usePolling(ask: () => void, intervalMs: number): void {
  const circumstances = [isVisible.value, isOnline.value, isServerSilent.value];
  useEffect(ask, circumstances);
  useEffect(() => {
    const polling = setInterval(ask, intervalMs);
    return () => clearInterval(polling);
  }, [intervalMs]);
}
