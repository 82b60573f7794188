import type { Signal } from "@preact/signals";
import { Instructions } from "../widgets/instructions";
import { Panel } from "../widgets/panel";
import { chosenGame, type Offer, offers, rulesOf } from "./choices";
import { RulesPanel } from "./rules-panel";

export type OpenPanel = Signal<"guide" | "rules" | null>;

export function GameCard({ offer, panel }: { offer: Offer; panel: OpenPanel }) {
  const rules = rulesOf(offer);
  const show = (which: OpenPanel["value"]) => () => {
    panel.value = which;
  };
  const steps = <Instructions steps={offer.setup.howToPlay(rules, offer.game)} />;

  return (
    <section class="card game-card" aria-label="Choose a game">
      <div class="game-tiles" role="radiogroup" aria-label="Game">
        {offers.value.map(({ game, title, rules, setup }) => (
          <label key={game} class="game-tile">
            <input
              type="radio"
              name="game"
              checked={game === offer.game}
              onChange={() => {
                chosenGame.value = game;
              }}
            />
            <svg viewBox="0 0 48 48" aria-hidden="true">
              <setup.Emblem rules={rules} />
            </svg>
            {title}
          </label>
        ))}
      </div>
      <p class="tagline" aria-live="polite">
        {offer.setup.tagline(rules)}
      </p>
      <div class="wide-only">
        <h2>How to play</h2>
        {steps}
      </div>
      <div class="actions">
        <button type="button" class="narrow-only" onClick={show("guide")}>
          How to play
        </button>
        <button type="button" onClick={show("rules")}>
          Rules and clock
        </button>
      </div>
      {panel.value === "guide" && (
        <Panel title={`How to play ${offer.title}`} onClose={show(null)}>
          {steps}
        </Panel>
      )}
      {panel.value === "rules" && <RulesPanel offer={offer} onClose={show(null)} />}
    </section>
  );
}
