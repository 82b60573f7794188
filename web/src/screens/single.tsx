import { useEffect } from "preact/hooks";
import { Link } from "wouter-preact";
import { isLocalLevel, type LocalLevel, STRATEGIES } from "../games/naval/ai/strategies";
import { classicAgainst } from "../games/naval/local";
import { navalSetup } from "../games/naval/setup";
import { useLocalTable } from "../local/use-local-table";
import { offers } from "../menu/choices";
import { LevelLabel } from "../menu/level-label";
import { ServiceLevels } from "../menu/start-game";
import { loadCatalog } from "../net/catalog";
import { config } from "../net/config";
import { isOnline } from "../net/reachability";
import { TableScreen } from "../room/table-screen";
import { Page } from "../widgets/page";

export function LevelsScreen() {
  useEffect(() => void loadCatalog(), []);
  const classic = offers.value.find(({ game }) => game === "classic");
  return (
    <Page title="Play the computer">
      <h2>On this device</h2>
      <p class="muted">Classic, with no connection needed. Your game waits until you come back.</p>
      <div class="levels">
        {Object.keys(STRATEGIES).map((level, rank) => (
          <Link key={level} href={`/single/${level}`} class="button level">
            <LevelLabel level={level} rank={rank} note={navalSetup.levelNotes[level]} />
          </Link>
        ))}
      </div>
      {classic && isOnline.value && (
        <>
          <hr />
          <h2>On the server</h2>
          <p class="muted">
            With a replay to keep. <Link href="/">The menu</Link> has the other games and rules.
          </p>
          <ServiceLevels offer={classic} />
        </>
      )}
    </Page>
  );
}

export function SingleScreen({ level }: { level: string }) {
  const wanted = level.toLowerCase();
  return isLocalLevel(wanted) ? <LocalBattle level={wanted} /> : <LevelsScreen />;
}

function LocalBattle({ level }: { level: LocalLevel }) {
  const local = useLocalTable(`/single/${level}`, (rivalSecret) =>
    classicAgainst(level, rivalSecret, config),
  );
  return <TableScreen {...local} />;
}
