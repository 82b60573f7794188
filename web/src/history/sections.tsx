/** The parts of the history's screen. Each is given the games newest first. */

import { useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { titleOf } from "../menu/choices";
import { Chart } from "./chart";
import { scoresIn, trendsIn } from "./figures";
import type { PastGame } from "./store";

type Props = { games: readonly PastGame[] };

const GAMES_IN_A_PAGE = 20;
const OUTCOMES = { won: "Won", lost: "Lost", undecided: "No winner", played: "Played" };

export function Progress({ games }: Props) {
  const kinds = [...new Set(games.filter(({ shots }) => shots > 0).map(({ game }) => game))];
  const [chosen, setChosen] = useState<string>();
  const kind = chosen ?? kinds[0];
  if (!kind) return null;
  const { accuracy, shotsToWin } = trendsIn(games.filter(({ game }) => game === kind));
  return (
    <section class="card">
      <header>
        <h2>Progress</h2>
        <select aria-label="Game" value={kind} onChange={(event) => setChosen(event.currentTarget.value)}>
          {kinds.map((game) => (
            <option key={game} value={game}>
              {titleOf(game)}
            </option>
          ))}
        </select>
      </header>
      <Chart title="Accuracy" unit="%" values={accuracy} />
      <Chart title="Shots to win" unit="" values={shotsToWin} />
    </section>
  );
}

export function Scores({ games }: Props) {
  const scores = scoresIn(games);
  const hasUndecided = scores.some(({ undecided }) => undecided > 0);
  if (scores.length === 0) return null;
  return (
    <section class="card">
      <h2>Your record</h2>
      <table>
        <thead>
          <tr>
            <th>Against</th>
            <th>Won</th>
            <th>Lost</th>
            {hasUndecided && <th>Neither</th>}
          </tr>
        </thead>
        <tbody>
          {scores.map(({ opponent, isComputer, won, lost, undecided }) => (
            <tr key={`${isComputer} ${opponent}`}>
              <th scope="row">
                <bdi>{opponent}</bdi> {isComputer && <small class="muted">computer</small>}
              </th>
              <td>{won}</td>
              <td>{lost}</td>
              {hasUndecided && <td>{undecided}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export function GameList({ games }: Props) {
  const [count, setCount] = useState(GAMES_IN_A_PAGE);
  const day = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
  return (
    <nav class="card your-games" aria-label="Finished games">
      <h2>Replays</h2>
      <ul>
        {games.slice(0, count).map(({ id, at, game, opponent, outcome, shots, hits }) => (
          <li key={id}>
            <Link href={`/history/${encodeURIComponent(id)}`} class="button game-row">
              <span>
                <bdi>{opponent}</bdi> <small>{`${titleOf(game)}, ${day.format(at)}`}</small>
              </span>{" "}
              <span class="game-state">
                <span>{OUTCOMES[outcome]}</span> {shots > 0 && <small>{`${hits} of ${shots} hit`}</small>}
              </span>
            </Link>
          </li>
        ))}
      </ul>
      {games.length > count && (
        <button type="button" onClick={() => setCount(count + GAMES_IN_A_PAGE)}>
          Show older games
        </button>
      )}
    </nav>
  );
}
