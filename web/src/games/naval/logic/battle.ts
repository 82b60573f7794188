import type { GameEvent, Seat, Strike } from "../../../protocol";
import { opposite } from "../../../table/room";
import type { Cell } from "./cells";
import type { Fleet } from "./fleet";

/** What everybody knows of one seat's waters. */
export interface Sea {
  ready: boolean;
  commitment: string | null;
  /** In the order they were answered. */
  strikes: Map<Cell, Strike>;
  lastSalvo: readonly Strike[];
  /** Fired at, but not yet answered. */
  incoming: readonly Cell[];
  revealed: Fleet | null;
}

export type Battle = Record<Seat, Sea>;

function calmSea(): Sea {
  return { ready: false, commitment: null, strikes: new Map(), lastSalvo: [], incoming: [], revealed: null };
}

/** The state of one round after its events. */
export function foldBattle(events: readonly GameEvent[]): Battle {
  const battle: Battle = { host: calmSea(), guest: calmSea() };
  for (const event of events) {
    switch (event.type) {
      case "READIED":
        battle[event.seat].ready = true;
        battle[event.seat].commitment = event.commitment ?? null;
        break;
      case "FIRED":
        battle[opposite(event.seat)].incoming = event.cells;
        break;
      case "REPORTED": {
        const sea = battle[event.seat];
        for (const strike of event.results) sea.strikes.set(strike.cell, strike);
        sea.lastSalvo = event.results;
        sea.incoming = [];
        break;
      }
      case "REVEALED":
        battle[event.seat].revealed = event.fleet;
        break;
    }
  }
  return battle;
}

export function tally(sea: Sea): { shots: number; hits: number } {
  const outcomes = [...sea.strikes.values()].map((strike) => strike.outcome);
  return {
    shots: outcomes.length,
    hits: outcomes.filter((outcome) => outcome !== "MISS").length,
  };
}
