/** The controls that only the organiser's page has. */

import { useState } from "preact/hooks";
import { useLocation } from "wouter-preact";
import { offers, titleOf } from "../menu/choices";
import type { MatchInfo, TournamentInfo, TournamentStanding } from "../protocol";
import { Choice } from "../widgets/choice";
import { ConfirmButton } from "../widgets/confirm";
import { Panel } from "../widgets/panel";
import { useRequest } from "../widgets/use-request";
import { forgetPlace, placeIn } from "./places";
import { ask, order } from "./requests";
import { Entrants } from "./standings";
import { nameOf, outcome, versus } from "./wording";

export interface PartProps {
  info: TournamentInfo;
  refresh(): void;
}

export function useOrders(refresh: () => void) {
  const { run, isBusy, problem } = useRequest();
  const notice = problem && (
    <p class="notice" role="alert">
      {problem.message}
    </p>
  );
  return {
    give: (request: () => Promise<unknown>, then = refresh) => void run(request, then),
    isBusy,
    notice,
  };
}

export function mayEnter({ phase, format }: TournamentInfo): boolean {
  return phase === "open" || (phase === "playing" && format === "round_robin");
}

export function Organiser({ info, refresh }: PartProps) {
  const { code, phase } = info;
  const { give, isBusy, notice } = useOrders(refresh);
  const [, navigate] = useLocation();
  const [level, setLevel] = useState("medium");
  const levels = (offers.value.find(({ game }) => game === info.game) ?? offers.value[0])?.levels ?? [];
  const discard = (path: string) => () => ask("DELETE", `/${code}${path}`, placeIn(code).organiser);

  const removal = ({ id, name, status }: TournamentStanding) =>
    status !== "withdrawn" && (
      <ConfirmButton
        label="Remove"
        cancel="Cancel"
        question={`Remove ${name} from the tournament?`}
        onConfirm={() => give(discard(`/entrants/${id}`))}
      />
    );

  return (
    <section class="card" aria-label="Organiser">
      <h2>You are the organiser</h2>
      {phase === "open" && (
        <button
          type="button"
          class="primary"
          aria-busy={isBusy}
          onClick={() => give(() => order(code, "start"))}
        >
          Start the tournament
        </button>
      )}
      {notice}
      {mayEnter(info) && (
        <div class="form-row">
          <Choice
            label="Computer entrant"
            value={level}
            options={levels.map((each) => [each, titleOf(each)] as const)}
            onChoose={setLevel}
          />
          <button type="button" aria-busy={isBusy} onClick={() => give(() => order(code, "ai", { level }))}>
            Add
          </button>
        </div>
      )}
      {phase !== "finished" && info.standings.length > 0 && (
        <details class="guide">
          <summary>Remove an entrant</summary>
          <Entrants info={info} beside={removal} />
        </details>
      )}
      <div class="actions">
        {phase === "playing" && (
          <ConfirmButton
            label="End early"
            cancel="Cancel"
            question="End the tournament as it stands? Games under way will not count."
            onConfirm={() => give(() => order(code, "end"))}
          />
        )}
        <ConfirmButton
          label="Delete"
          cancel="Cancel"
          question="Delete the tournament for everyone, with its standings and replays?"
          onConfirm={() =>
            give(discard(""), () => {
              forgetPlace(code);
              navigate("/t");
            })
          }
        />
      </div>
    </section>
  );
}

export function MatchPanel({
  info,
  refresh,
  match,
  onClose,
}: PartProps & { match: MatchInfo; onClose(): void }) {
  const { give, isBusy, notice } = useOrders(() => {
    refresh();
    onClose();
  });
  const choice = (label: string, path: string, body?: object) => (
    <button
      type="button"
      aria-busy={isBusy}
      onClick={() => give(() => order(info.code, `matches/${match.id}/${path}`, body))}
    >
      {label}
    </button>
  );
  return (
    <Panel title={versus(info, match)} onClose={onClose}>
      <p>
        {outcome(info, match)}. {match.underWay && "Any choice here stops its game."}
      </p>
      {[match.host, match.guest].map((winner) =>
        choice(`${nameOf(info, winner)} wins`, "settle", { winner }),
      )}
      {info.format === "round_robin" && choice("A draw", "settle", { draw: true })}
      {(match.decision || match.underWay) && choice("Play it again", "replay")}
      {notice}
    </Panel>
  );
}
