import { useEffect, useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { Keeping, storageFailed } from "../history/keeping";
import { GameList, Progress, Scores } from "../history/sections";
import { keptRound, type PastGame, pastGames } from "../history/store";
import { Problem } from "../net/problem";
import type { GameEvent } from "../protocol";
import { SaveButton } from "../replay/download";
import { parseReplay } from "../replay/file";
import { Viewer } from "../replay/viewer";
import { isVisible } from "../visibility";
import { Bar, ErrorPage, useTitle } from "../widgets/page";
import { useRequest } from "../widgets/use-request";

export function HistoryScreen() {
  useTitle("History");
  const [games, setGames] = useState<PastGame[] | null>(null);
  const { run, problem } = useRequest();
  const load = () => void run(() => pastGames().catch(storageFailed), setGames);
  // Another tab may have finished a game meanwhile.
  useEffect(load, [isVisible.value]);

  if (problem) return <ErrorPage title="No history">{problem.message}</ErrorPage>;
  return (
    <>
      <Bar />
      <main class="history">
        <h1>History</h1>
        {games?.length === 0 && <p class="card">Each game that you finish will be here, with its replay.</p>}
        {games && games.length > 0 && (
          <>
            <Progress games={games} />
            <Scores games={games} />
            <GameList games={games} />
          </>
        )}
        {games && <Keeping games={games} onChange={load} />}
      </main>
    </>
  );
}

async function open(id: string) {
  const kept = await keptRound(id).catch(storageFailed);
  if (kept) return { ...kept, events: parseReplay(kept.replay) };
  throw new Problem("no-such-game", "This game is not in this browser's history. To share one, download it.");
}

export function PastGameScreen({ id }: { id: string }) {
  const [game, setGame] = useState<{ replay: string; secret: unknown; events: GameEvent[] } | null>(null);
  const { run, problem } = useRequest();
  useEffect(() => void run(() => open(id), setGame), []);

  if (problem) return <ErrorPage title="No replay">{problem.message}</ErrorPage>;
  return (
    game && (
      <Viewer events={game.events} secret={game.secret}>
        <SaveButton events={game.events} text={game.replay} />
        <Link href="/history" class="button quiet">
          Close
        </Link>
      </Viewer>
    )
  );
}
