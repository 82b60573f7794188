import { useEffect, useState } from "preact/hooks";
import { Link, useLocation } from "wouter-preact";
import { changeRules, chosenGame, faultOf, offers, rulesChosenFor, rulesOf } from "../menu/choices";
import { MaintenanceNotice } from "../menu/maintenance-notice";
import { CLOCKS, clockLabel } from "../menu/rules-panel";
import { loadCatalog } from "../net/catalog";
import { Problem } from "../net/problem";
import type { TournamentInfo } from "../protocol";
import { cleanText } from "../protocol/text";
import { Choice } from "../widgets/choice";
import { Page, UnknownGame } from "../widgets/page";
import { Panel } from "../widgets/panel";
import { useRequest } from "../widgets/use-request";
import { ownTournaments } from "./places";
import { openTournament } from "./requests";

const MAX_TITLE_UNITS = 80;

export function NewTournamentScreen() {
  useEffect(() => void loadCatalog(), []);
  const [, navigate] = useLocation();
  const { run, isBusy, problem } = useRequest();
  const [title, setTitle] = useState("");
  const [format, setFormat] = useState<TournamentInfo["format"]>("round_robin");
  const [turnSeconds, setTurnSeconds] = useState(30);
  const [isEditing, setIsEditing] = useState(false);
  const offer = offers.value.find(({ game }) => game === chosenGame.value) ?? offers.value[0];
  if (!offer) return <UnknownGame />;

  const open = (event: Event) => {
    event.preventDefault();
    void run(
      async () => {
        const fault = faultOf(offer);
        if (fault) throw new Problem("bad-request", fault);
        return openTournament({
          title: cleanText(title),
          game: offer.game,
          rules: rulesChosenFor(offer),
          format,
          turnSeconds,
        });
      },
      ({ code }) => navigate(`/t/${code}`),
    );
  };

  return (
    <Page title="Tournaments">
      <OwnTournaments />
      <MaintenanceNotice />
      <form class="new-tournament" onSubmit={open}>
        <p>One link for a whole group. From 2 to 32 enter by name, with no account.</p>
        <label class="field">
          Title
          <input
            dir="auto"
            maxLength={MAX_TITLE_UNITS}
            value={title}
            onInput={(event) => setTitle(event.currentTarget.value)}
          />
        </label>
        <Choice<typeof format>
          label="Format"
          value={format}
          options={[
            ["round_robin", "Round robin: all play all"],
            ["knockout", "Knockout: the winner goes on"],
          ]}
          onChoose={setFormat}
        />
        <div class="fields">
          <Choice
            label="Game"
            value={offer.game}
            options={offers.value.map(({ game, title }) => [game, title] as const)}
            onChoose={(game) => {
              chosenGame.value = game;
            }}
          />
          <Choice
            label="Clock for a turn"
            value={turnSeconds}
            options={CLOCKS.map((seconds) => [seconds, clockLabel(seconds)] as const)}
            onChoose={setTurnSeconds}
          />
        </div>
        <p class="muted">{offer.setup.tagline(rulesOf(offer))}</p>
        <div class="actions">
          <button type="button" onClick={() => setIsEditing(true)}>
            Change the rules
          </button>
          <button type="submit" class="primary" aria-busy={isBusy}>
            Get the link
          </button>
        </div>
        {problem && (
          <p class="notice" role="alert">
            {problem.message}
          </p>
        )}
      </form>
      {isEditing && (
        <Panel title={`${offer.title}: rules`} fault={faultOf(offer)} onClose={() => setIsEditing(false)}>
          <p class="notice">A tournament shares out first moves, whoever is set to start here.</p>
          <offer.setup.RulesForm rules={rulesOf(offer)} change={(fields) => changeRules(offer, fields)} />
        </Panel>
      )}
    </Page>
  );
}

function OwnTournaments() {
  const own = ownTournaments();
  if (own.length === 0) return null;
  return (
    <nav class="new-tournament" aria-label="Your tournaments">
      {own.map(([code, { title }]) => (
        <Link key={code} href={`/t/${code}`} class="button">
          <bdi>{title}</bdi> <small>{code}</small>
        </Link>
      ))}
      <hr />
    </nav>
  );
}
