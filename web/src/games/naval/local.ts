/** `classic` against the computer, with the referee and the computer both in the page. */

import { randomHex } from "../../chance";
import { firstIn, type LocalGame, type Ruling } from "../../local/transport";
import type { AppConfig, Command, NavalRules, Next, Seat } from "../../protocol";
import { opposite, type Room } from "../../table/room";
import { seededBy } from "./ai/seeded";
import { type LocalLevel, STRATEGIES } from "./ai/strategies";
import { foldBattle } from "./logic/battle";
import { answer, commitment } from "./logic/fleet";
import { randomFleet } from "./logic/random-fleet";
import { type Secret, secretFor } from "./logic/secret";

const LENGTHS = { CARRIER: 5, BATTLESHIP: 4, CRUISER: 3, SUBMARINE: 3, PATROL_BOAT: 2 };

export const CLASSIC: NavalRules = {
  size: 10,
  fleet: Object.entries(LENGTHS).map(([ship, length]) => ({ ship, shape: ["*".repeat(length)] })),
  touching: true,
  first: "host",
  salvo: 1,
  again: "never",
  announce: "ship",
  ammo: null,
};

const shotBy = (seat: Seat): Next => ({ action: "FIRE", seats: [seat], shots: 1 });

function judge(room: Room, seat: Seat, command: Command): Ruling | string {
  const battle = foldBattle(room.round.events);
  const [own, enemy] = [battle[seat], battle[opposite(seat)]];
  switch (command.type) {
    case "READY": {
      const next: Next = enemy.ready
        ? shotBy(firstIn(room.round.number))
        : { action: "READY", seats: [opposite(seat)] };
      return { fact: { type: "READIED", seat, commitment: command.commitment }, next };
    }
    case "FIRE": {
      const { cells } = command;
      if (cells.length !== 1) return "Fire at one cell.";
      if (cells.some((cell) => enemy.strikes.has(cell))) return `You have already fired at ${cells}.`;
      return {
        fact: { type: "FIRED", seat, cells },
        next: { action: "REPORT", seats: [opposite(seat)], cells },
      };
    }
    case "REPORT": {
      const results = own.incoming.map((cell, index) => ({
        cell,
        outcome: "MISS" as const,
        ...command.results[index],
      }));
      const fact = { type: "REPORTED", seat, results } as const;
      const sinkings = [...own.strikes.values(), ...results].filter(({ outcome }) => outcome === "SUNK");
      return sinkings.length < CLASSIC.fleet.length
        ? { fact, next: shotBy(seat) }
        : { fact, winner: opposite(seat), reason: "sunk" };
    }
    case "REVEAL": {
      // Both seats answer through this app, so only a fleet other than the committed one could be false.
      const { salt, fleet } = command;
      const honest = commitment(salt, fleet) === own.commitment;
      return { fact: { type: "REVEALED", seat, salt, fleet, honest }, next: null };
    }
    default:
      return "That move belongs to another game.";
  }
}

type Settings = Pick<AppConfig, "aiSeed" | "aiMoveDelayMs" | "aiDecisionBudgetMs">;

function aim(level: LocalLevel, room: Room, { aiSeed, aiDecisionBudgetMs }: Settings): Command {
  const strikes = [...foldBattle(room.round.events).host.strikes.values()];
  // Seeded afresh for each shot, so that a reload changes nothing.
  const random = aiSeed === null ? Math.random : seededBy(`${aiSeed}/${room.round.number}/${strikes.length}`);
  const deadline = performance.now() + aiDecisionBudgetMs;
  const cell = STRATEGIES[level](CLASSIC, strikes, random, () => performance.now() >= deadline);
  return { type: "FIRE", cells: [cell] };
}

/** `kept` holds the computer's fleet between page loads. `settings` may change while the game runs. */
export function classicAgainst(
  level: LocalLevel,
  kept: { value: unknown },
  settings: { readonly value: Settings },
): LocalGame {
  function secretIn(room: Room): Secret {
    const secret = secretFor(room, kept.value) ?? {
      round: room.round.number,
      salt: randomHex(32),
      fleet: randomFleet(CLASSIC, Math.random) ?? [],
    };
    kept.value = secret;
    return secret;
  }

  function computerReply(room: Room): Command {
    const { salt, fleet } = secretIn(room);
    const sea = foldBattle(room.round.events).guest;
    if (room.round.result) return { type: "REVEAL", salt, fleet };
    if (!sea.ready) return { type: "READY", commitment: commitment(salt, fleet) };
    return { type: "REPORT", results: answer(CLASSIC, fleet, sea.strikes.keys(), sea.incoming) };
  }

  return {
    game: "classic",
    rules: CLASSIC,
    names: { host: null, guest: `AI (${level})` },
    opening: () => ({ action: "READY", seats: ["host", "guest"] }),
    judge,
    rival(room) {
      const asked = room.next?.seats.includes("guest") ? room.next.action : null;
      if (asked === "FIRE") {
        return { delayMs: settings.value.aiMoveDelayMs, move: () => aim(level, room, settings.value) };
      }
      const { ready, revealed } = foldBattle(room.round.events).guest;
      return asked || (room.round.result && ready && !revealed)
        ? { delayMs: 0, move: () => computerReply(room) }
        : null;
    },
  };
}
