import { useEffect, useState } from "preact/hooks";
import { useLocation } from "wouter-preact";
import type { GameEvent } from "../protocol";
import { findRoomCode } from "../protocol/room-code";
import { fetchOwnReplay, SaveButton } from "../replay/download";
import { parseReplay, readText } from "../replay/file";
import { Viewer } from "../replay/viewer";
import { Icon } from "../widgets/icon";
import { ErrorPage, Page } from "../widgets/page";
import { useRequest } from "../widgets/use-request";
import { IncompleteLink } from "./join";

// In session storage, so that each tab keeps its own across a reload, and none outlives its tab.
const OPENED_FILE = "fleetfire.replay";

function keptReplay(): GameEvent[] | null {
  try {
    return parseReplay(sessionStorage.getItem(OPENED_FILE) ?? "");
  } catch {
    return null;
  }
}

function keepReplay(text: string | null): void {
  try {
    sessionStorage.removeItem(OPENED_FILE);
    if (text) sessionStorage.setItem(OPENED_FILE, text);
  } catch {
    // Storage is blocked or full, so after a reload the file must be chosen again.
  }
}

async function openReplay(file: File): Promise<GameEvent[]> {
  const text = await readText(file);
  const events = parseReplay(text);
  keepReplay(text);
  return events;
}

export function ReplayFileScreen() {
  const [events, setEvents] = useState(keptReplay);
  useEffect(() => () => keepReplay(null), []);
  const [fileName, setFileName] = useState("");
  const { run, problem } = useRequest();

  function open(field: HTMLInputElement) {
    const file = field.files?.[0];
    if (!file) return;
    setFileName(file.name);
    // Emptied, so that choosing the same file again, once mended, counts as a change.
    void run(() => openReplay(file), setEvents).then(() => {
      field.value = "";
    });
  }

  function close() {
    keepReplay(null);
    setEvents(null);
  }

  if (events) {
    return (
      <Viewer events={events}>
        <button type="button" class="quiet" onClick={close}>
          Close
        </button>
      </Viewer>
    );
  }
  return (
    <Page title="Open a replay">
      <p>Step through a game that you saved. The file stays on this device.</p>
      {/* The field covers the whole box, so a file dropped anywhere on it is taken. */}
      <label class="file-drop">
        <Icon name="file" />
        Choose a replay file, or drop it here
        <input type="file" onChange={(event) => open(event.currentTarget)} />
      </label>
      {problem && (
        <p class="notice" role="alert">
          <bdi>{fileName}</bdi>: {problem.message}
        </p>
      )}
    </Page>
  );
}

const REFUSALS: Record<string, string> = {
  "no-such-room":
    "The server keeps a replay for a limited time after its room closes, and has none for this code.",
  "bad-token": "This game is private. Its players can download the replay and send you the file.",
};

/** The replay that the server keeps of a room. */
export function RoomReplayScreen({ typed }: { typed: string }) {
  const [, navigate] = useLocation();
  const [replay, setReplay] = useState<{ text: string; events: GameEvent[] } | null>(null);
  const { run, problem } = useRequest();
  const roomCode = findRoomCode(typed);

  function load() {
    if (!roomCode) return;
    void run(() => fetchOwnReplay(roomCode).then((text) => ({ text, events: parseReplay(text) })), setReplay);
  }
  useEffect(load, []);

  if (!roomCode) return <IncompleteLink />;
  if (problem) {
    const refusal = REFUSALS[problem.type];
    const remedy = refusal
      ? { label: "Open a file", run: () => navigate("/replay") }
      : { label: "Try again", run: load };
    return (
      <ErrorPage title="No replay" remedy={remedy}>
        {refusal ?? problem.message}
      </ErrorPage>
    );
  }
  if (!replay) return <Page title="Fetching the replay…" />;
  return (
    <Viewer events={replay.events}>
      <SaveButton {...replay} />
    </Viewer>
  );
}
