import { useState } from "preact/hooks";
import { Problem } from "../net/problem";
import { saveFile } from "../replay/download";
import { ConfirmButton } from "../widgets/confirm";
import { useRequest } from "../widgets/use-request";
import { historyText, readHistoryFile } from "./file";
import { forget, keep, keptRound, MOST_GAMES, MOST_MEGABYTES, type PastGame, pastGames } from "./store";

const counted = (games: number) => (games === 1 ? "1 game" : `${games} games`);

export function storageFailed(): never {
  throw new Problem("no-storage", "This browser's storage is blocked or full, so it cannot keep your games.");
}

async function exportAll(): Promise<string> {
  const games = await pastGames();
  const rounds = (await Promise.all(games.map(({ id }) => keptRound(id)))).flatMap((round) => round ?? []);
  saveFile("fleetfire-history.json", historyText(rounds));
  return `Exported ${counted(rounds.length)}.`;
}

async function importFrom(file: File, games: readonly PastGame[]): Promise<string> {
  const known = new Set(games.map(({ id }) => id));
  const records = await readHistoryFile(file);
  const fresh = records.filter(([{ id }]) => !known.has(id));
  const dropped = await keep(fresh).catch(storageFailed);
  return [
    `Imported ${counted(fresh.length)}.`,
    fresh.length < records.length ? `You already had ${records.length - fresh.length}.` : "",
    dropped ? `The oldest ${counted(dropped)} did not fit.` : "",
  ].join(" ");
}

/** Export, import and clear. */
export function Keeping({ games, onChange }: { games: readonly PastGame[]; onChange(): void }) {
  const { run, problem } = useRequest();
  const [news, setNews] = useState("");

  function act(work: () => Promise<string>) {
    setNews("");
    return run(work, setNews).then(onChange);
  }

  async function open(field: HTMLInputElement) {
    const file = field.files?.[0];
    if (file) await act(() => importFrom(file, games));
    field.value = "";
  }

  return (
    <section class="card keeping" aria-label="Export, import or clear">
      <p class="muted">
        {`Only this browser has your games: the latest ${MOST_GAMES}, up to ${MOST_MEGABYTES} MB. Export them to keep them safe, or to take them to another device.`}
      </p>
      <div class="actions">
        <button
          type="button"
          disabled={games.length === 0}
          onClick={() => act(() => exportAll().catch(storageFailed))}
        >
          Export
        </button>
        <label class="button file-button">
          Import
          <input type="file" onChange={(event) => open(event.currentTarget)} />
        </label>
        <ConfirmButton
          label="Clear"
          question={`Delete ${counted(games.length)} from this browser? Games under way are not touched.`}
          disabled={games.length === 0}
          onConfirm={() => act(() => forget(games).then(() => "Cleared.", storageFailed))}
        />
      </div>
      <p role="status">{news}</p>
      {problem && (
        <p class="notice" role="alert">
          {problem.message}
        </p>
      )}
    </section>
  );
}
