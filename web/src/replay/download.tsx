import { fetchReplay } from "../net/api";
import type { GameEvent } from "../protocol";
import type { Room } from "../table/room";
import { loadSeat } from "../table/saved-seat";
import { Icon } from "../widgets/icon";
import { useRequest } from "../widgets/use-request";

/** Asks with the token of either seat that this browser holds there. */
export function fetchOwnReplay(roomCode: string): Promise<string> {
  const saved = loadSeat(roomCode, "host") ?? loadSeat(roomCode, "guest");
  return fetchReplay(roomCode, saved?.token ?? null);
}

export function saveFile(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  // Safari reads the blob only once its "Download?" prompt has been answered.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function saveReplay({ game, roomCode }: Room["opened"], text: string): void {
  saveFile(`fleetfire-${game}${roomCode && `-${roomCode}`}.jsonl`, text);
}

/** For a replay that is at hand. */
export function SaveButton({ events: [opened], text }: { events: readonly GameEvent[]; text: string }) {
  const save = () => opened?.type === "OPENED" && saveReplay(opened, text);
  return (
    <button type="button" class="quiet square" aria-label="Download" title="Download" onClick={save}>
      <Icon name="download" />
    </button>
  );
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
