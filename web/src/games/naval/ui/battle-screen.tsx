import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { NavalRules, Seat } from "../../../protocol";
import { subject } from "../../../room/wording";
import { hasEnded, opposite } from "../../../table/room";
import { boardOf } from "../../board";
import type { ScreenProps } from "../../game";
import type { Battle } from "../logic/battle";
import { gustInWords, inFull } from "../logic/commentary";
import { notationFor } from "../logic/notation";
import { committedSecret } from "../logic/secret";
import { ammoAgainst } from "../logic/weapons";
import { forecastIn } from "../logic/wind";
import { FireControl } from "./fire-control";
import { SeaPanel } from "./sea-panel";
import { useAiming } from "./use-aiming";
import { ForecastLine } from "./weather";

// Enough for a screen reader to catch up when several answers arrive at once.
const SPOKEN_REPORTS = 8;

/** Both seas, for a player, a spectator or a replay. */
export function BattleScreen({
  table,
  room,
  rules,
  battle,
  lesson,
}: ScreenProps & { rules: NavalRules; battle: Battle }) {
  const { seat } = table;
  const isOver = hasEnded(room);
  const isZoomed = useSignal(false);
  const notation = useMemo(() => notationFor(room.opened.game, boardOf(rules)), [rules]);
  const aiming = useAiming(table, rules, notation);
  const fleetOf = (owner: Seat) => committedSecret(room, battle[owner], table.secret.value)?.fleet;
  const first = seat ? opposite(seat) : "host";
  const who = (player: Seat) => subject(room, player, seat);
  const forecast = isOver ? null : forecastIn(rules, room, battle);

  function seaPanel(owner: Seat) {
    const isShot = room.next?.action === "FIRE" && !room.next.seats.includes(owner);
    const isAnswering = room.next?.action === "REPORT" && room.next.seats.includes(owner);
    const isEnemy = seat !== null && owner !== seat;
    return (
      <SeaPanel
        rules={rules}
        notation={notation}
        sea={battle[owner]}
        title={seat ? (isEnemy ? "Enemy waters" : "Your fleet") : `${who(owner)}'s fleet`}
        side={seat ? (isEnemy ? "enemy" : "own") : "watched"}
        fleet={owner === seat || !seat ? fleetOf(owner) : undefined}
        lesson={lesson?.mover === opposite(owner) ? lesson : undefined}
        ammo={ammoAgainst(rules, battle[opposite(owner)])}
        isTarget={!isOver && owner !== seat && (isShot || isAnswering)}
        isOver={isOver}
        aiming={isEnemy ? aiming : null}
        isZoomed={isEnemy && !isOver && isZoomed.value}
        forecast={forecast?.toward}
      >
        {rules.wind && !isOver && owner === first && <ForecastLine forecast={forecast} seat={seat} />}
      </SeaPanel>
    );
  }

  const reports = room.round.events
    .filter((event) => event.type === "REPORTED" || event.type === "GUST")
    .slice(-SPOKEN_REPORTS);
  return (
    <div class={`battle ${seat ? "" : "is-watched"}`}>
      {seat && !fleetOf(seat) && !isOver && (
        <p class="notice" role="alert">
          This browser no longer has your fleet, so it cannot answer shots. Go back to where you placed it,
          and play there or choose “Continue on another device”.
        </p>
      )}
      {seaPanel(first)}
      {aiming && <FireControl aiming={aiming} isZoomed={isZoomed} />}
      {seaPanel(opposite(first))}
      {/* A new element for each answer, so that each is spoken, however like the last it is. */}
      <div class="commentary sr-only" aria-live="polite" aria-relevant="additions">
        {reports.map((event) => (
          <p key={event.n}>
            {event.type === "GUST"
              ? gustInWords(event)
              : `${who(opposite(event.seat))} fired. ${inFull(rules, notation, event.results, battle[event.seat].burning)}`}
          </p>
        ))}
      </div>
    </div>
  );
}
