import { useEffect, useMemo } from "preact/hooks";
import { isOnline, isServerSilent } from "../net/reachability";
import { isVisible } from "../visibility";

// If one route fails and another answers, each question can make the server seem to come or go again.
const MOST_PER_INTERVAL = 8;

/** Asks at once, at each interval, and whenever the page, the network or the server comes or goes. */
export function usePolling(ask: () => void, intervalMs: number): void {
  const asked = useMemo(() => ({ times: 0 }), [isVisible.value]);
  useEffect(() => {
    if (asked.times++ < MOST_PER_INTERVAL) ask();
  }, [asked, isOnline.value, isServerSilent.value]);
  useEffect(() => {
    const polling = setInterval(() => {
      asked.times = 0;
      ask();
    }, intervalMs);
    return () => clearInterval(polling);
  }, [asked, intervalMs]);
}
