import { fetchReplay } from "../net/api";
import type { Room } from "../table/room";
import { loadSeat } from "../table/saved-seat";
import { useRequest } from "../widgets/use-request";

/** Asks with the token of either seat that this browser holds there. */
export function fetchOwnReplay(roomCode: string): Promise<string> {
  const saved = loadSeat(roomCode, "host") ?? loadSeat(roomCode, "guest");
  return fetchReplay(roomCode, saved?.token ?? null);
}

export function saveReplay({ game, roomCode }: Room["opened"], text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/jsonl" }));
  link.download = `fleetfire-${game}-${roomCode}.jsonl`;
  link.click();
  // Safari reads the blob only once its "Download?" prompt has been answered.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function DownloadButton({ room }: { room: Room }) {
  const { run, isBusy, problem } = useRequest();
  const download = () =>
    run(
      () => fetchOwnReplay(room.opened.roomCode),
      (text) => saveReplay(room.opened, text),
    );
  return (
    <>
      <button type="button" aria-busy={isBusy} onClick={download}>
        Download replay
      </button>
      {problem && (
        <p class="notice" role="alert">
          {problem.type === "no-such-room" ? "The server no longer keeps this replay." : problem.message}
        </p>
      )}
    </>
  );
}
