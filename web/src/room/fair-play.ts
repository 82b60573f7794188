/** What can be said of a game's honesty, by the server's word and by this browser's own check. */

import type { Game, Setup } from "../games/game";
import { setupFor } from "../games/registry";
import type { Seat } from "../protocol";
import { type Room, revealOf, SEATS } from "../table/room";
import { nameIn } from "./wording";

/** For a player about to take a seat. */
export function fairPlayPromise({ hasSecrets }: Setup, verified: boolean): string | false {
  if (!hasSecrets) return verified && "The result is verified: the server referees every move.";
  return verified
    ? "The result is verified: your fleet is shown when the game ends and checked against your answers, so a liar cannot win."
    : "The result is not verified: nobody checks that the answers to shots are true.";
}

export interface Finding {
  isGood: boolean;
  sentence: string;
}

export function findings(game: Game, room: Room, viewer: Seat | null): Finding[] {
  const { result } = room.round;
  if (!result) return [];
  const checks = SEATS.flatMap((seat) => {
    const [server, ours] = [revealOf(room, seat)?.honest, game.audit?.(room, seat) ?? null];
    return server === undefined || ours === null ? [] : [{ seat, server, ours }];
  });
  const owner = (seat: Seat) => (seat === viewer ? "your" : `${nameIn(room, seat)}'s`);

  const faults = checks
    .filter(({ server, ours }) => !server || !ours)
    .map(({ seat, server, ours }) => ({
      isGood: false,
      sentence: fault(`${owner(seat)} fleet`, server, ours),
    }));
  const passed = checks.filter(({ server, ours }) => server && ours).map(({ seat }) => seat);
  const claimants = result.winner ? [result.winner] : SEATS;
  const isProved = setupFor(room.opened)?.hasSecrets
    ? claimants.every((seat) => passed.includes(seat))
    : result.winner !== null;

  const [only, second] = passed;
  const checked =
    only && `This browser checked ${second ? "both fleets" : `${owner(only)} fleet`}: no false answer.`;
  const praise = [room.opened.verified && isProved && "Verified result.", checked].filter(Boolean).join(" ");
  return praise ? [...faults, { isGood: true, sentence: praise }] : faults;
}

function fault(fleet: string, server: boolean, ours: boolean): string {
  if (server)
    return `The server accepted ${fleet}, but it fails this browser's own check. Do not trust this result.`;
  if (ours) return `The server rejected ${fleet}, but it passes this browser's own check.`;
  return `This browser checked ${fleet}: it is illegal, was moved, or does not fit the answers given.`;
}
