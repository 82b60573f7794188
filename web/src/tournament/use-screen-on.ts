import { useEffect } from "preact/hooks";
import { isVisible } from "../visibility";

/** Nobody touches a waiting phone or a projector. Plain http cannot ask this, and a browser may refuse. */
export function useScreenOn(isWanted: boolean): void {
  useEffect(() => {
    if (!isWanted || !isVisible.value) return;
    const lock = navigator.wakeLock?.request().catch(() => null);
    return () => void lock?.then((held) => held?.release());
  }, [isWanted, isVisible.value]);
}
