import { useEffect } from "preact/hooks";
import { useLocation, useSearch } from "wouter-preact";
import { hasEnded, type Room } from "../table/room";

/** In the address, so that Back closes the replay and a reload keeps it. */
export const REPLAY = "?replay";

/** Whether the table shows its replay, which a new round closes. */
export function useReplay(room: Room): { isOpen: boolean; close(): void } {
  const [path, navigate] = useLocation();
  const isWanted = `?${useSearch()}` === REPLAY;
  const close = () => navigate(path, { replace: true });
  const isOpen = isWanted && hasEnded(room);
  useEffect(() => {
    if (isWanted && !isOpen) close();
  }, [isWanted, isOpen]);
  return { isOpen, close };
}
