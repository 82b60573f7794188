import { useSignal } from "@preact/signals";
import { Link } from "wouter-preact";
import { Changes, WithoutChanges } from "../menu/changes";
import { chosenGame, offers, rulesOf } from "../menu/choices";
import { CodeForm } from "../menu/code-form";
import { GameCard, type OpenPanel } from "../menu/game-card";
import { MaintenanceNotice } from "../menu/maintenance-notice";
import { OfflineNotice } from "../menu/offline-notice";
import { HostForm, QuickMatchLink, ServiceLevels } from "../menu/start-game";
import { YourGames } from "../menu/your-games";
import { loadCatalog } from "../net/catalog";
import { isServerSilent } from "../net/reachability";
import { loadConfig } from "../net/remembered";
import { UnknownGame } from "../widgets/page";
import { Seascape } from "../widgets/seascape";
import { usePolling } from "../widgets/use-polling";

// Neither is asked for again once it has come.
const RETRY_MS = 15_000;

export function MenuScreen() {
  usePolling(() => {
    if (!isServerSilent.value) void Promise.all([loadCatalog(), loadConfig()]);
  }, RETRY_MS);
  const panel: OpenPanel = useSignal(null);
  const offer = offers.value.find(({ game }) => game === chosenGame.value) ?? offers.value[0];
  if (!offer) return <UnknownGame />;

  const editRules = () => {
    panel.value = "rules";
  };
  const offline = offer.setup.offline(rulesOf(offer));
  return (
    <main class="menu">
      <header class="hero">
        <div>
          <h1>Fleetfire</h1>
          <p>Hide your fleet. Find theirs.</p>
        </div>
        <Seascape />
      </header>
      <OfflineNotice />
      <MaintenanceNotice />
      <YourGames />
      <GameCard offer={offer} panel={panel} />
      <section class="card">
        <h2>Play a friend</h2>
        <Changes offer={offer} />
        <HostForm key={offer.game} offer={offer} editRules={editRules} />
      </section>
      <section class="card">
        <h2>Play the computer</h2>
        <ServiceLevels key={offer.game} offer={offer} editRules={editRules} />
      </section>
      <nav class="other-modes" aria-label="More ways to play">
        <QuickMatchLink offer={offer} />
        <Link href={offline.path} class="button mode">
          <strong>{offline.label}</strong> <span>{offline.note}</span>{" "}
          <WithoutChanges offer={offer} keeps={offline.keeps} />
        </Link>
      </nav>
      <section class="card join-card" aria-label="Join or watch">
        <CodeForm />
        <div class="actions">
          <Link href="/t" class="button quiet">
            Tournaments
          </Link>
          <Link href="/history" class="button quiet">
            History
          </Link>
          <Link href="/replay" class="button quiet">
            Open a replay
          </Link>
        </div>
      </section>
    </main>
  );
}
