/** The parts of the status that appear once a game is over. */

import { Link, useLocation } from "wouter-preact";
import type { GameProps } from "../games/game";
import { gameFor } from "../games/registry";
import { useIsNew } from "../stray-presses";
import { isAway, opposite } from "../table/room";
import { Icon } from "../widgets/icon";
import { useLeave } from "./exit-button";
import { findings } from "./fair-play";
import { REPLAY } from "./use-replay";
import { BackToTournament, tournamentPath } from "./way-back";
import { closedSentence, nameIn, playerName, resultOf, resultSentence } from "./wording";

export function endingText({ table: { viewer, venue }, room }: GameProps): string {
  const result = resultOf(room);
  const offer = room.round.rematchOffers.find((seat) => seat !== viewer);
  // A relaxed room that one seat has left stays open until the other has seen the result.
  const closed = room.closed ?? (room.leaver && { reason: "left" as const });
  const outlook = closed
    ? closedSentence(room, closed, viewer)
    : offer && `${nameIn(room, offer)} wants a rematch.`;
  const sentences = [
    result && resultSentence(room, result, viewer),
    ((venue !== "replay" && !room.opened.singleRound) || !result) && outlook,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** How well each side played, and how honestly. */
export function ResultDetails({ table: { viewer }, room }: GameProps) {
  const game = gameFor(room.opened);
  if (!game) return null;
  const near = viewer ?? "host";
  return (
    <div class="result-details">
      {[near, opposite(near)].map((seat) => {
        const { shots = 0, hits = 0 } = game.shotsOf?.(room, seat) ?? {};
        return (
          shots > 0 && (
            <p key={seat} class="muted">
              <bdi>{seat === viewer ? "You" : playerName(room, seat)}</bdi>
              <span>{`: ${hits} of ${shots} ${shots === 1 ? "shot" : "shots"} hit (${Math.round((100 * hits) / shots)}%)`}</span>
            </p>
          )
        );
      })}
      <div aria-live="polite">
        {findings(game, room, viewer).map(({ isGood, sentence }) => (
          <p key={sentence} class={`finding ${isGood ? "is-good" : "is-bad"}`}>
            <Icon name={isGood ? "shield" : "warning"} />
            {sentence}
          </p>
        ))}
      </div>
    </div>
  );
}

export function RematchButton({ table, room }: GameProps) {
  const hasOffered = room.round.rematchOffers.some((seat) => seat === table.viewer);
  const mayOffer = !hasOffered && table.canAct.value;
  if (!table.seat || room.closed || room.leaver || room.opened.singleRound) return null;
  return (
    <button
      type="button"
      class="primary"
      aria-disabled={!mayOffer}
      onClick={() => mayOffer && table.send({ type: "REMATCH" })}
    >
      {table.venue === "shared" ? "New game" : hasOffered ? "Rematch offered" : "Rematch"}
    </button>
  );
}

export function ResultActions({ table, room }: GameProps) {
  const leave = useLeave(table);
  const [path, navigate] = useLocation();
  const { game, quickMatch } = room.opened;
  const tournament = tournamentPath({ table, room });
  const isNew = useIsNew();
  const isShut = room.closed || room.leaver;
  return (
    <div class="actions" style={{ pointerEvents: isNew ? "none" : undefined }}>
      <RematchButton table={table} room={room} />
      {tournament && <BackToTournament path={tournament} />}
      {table.seat && quickMatch && (isShut || isAway(room, opposite(table.seat))) && (
        <Link href={`/quick/${game}`} class={isShut ? "button primary" : "button"}>
          Play again
        </Link>
      )}
      {resultOf(room) && (
        <Link href={path + REPLAY} class="button">
          Replay
        </Link>
      )}
      {/* Online, any way out of the screen gives up the seat: see `resumeSeat`. */}
      <button
        type="button"
        aria-label="Back to the menu"
        onClick={table.venue === "online" ? () => navigate("/") : leave}
      >
        Menu
      </button>
    </div>
  );
}
