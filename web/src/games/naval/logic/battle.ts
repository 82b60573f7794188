import type { Direction, EventOf, GameEvent, NavalRules, Seat, Strike } from "../../../protocol";
import { opposite } from "../../../table/room";
import type { Cell } from "../../board";
import type { Fleet } from "./fleet";

/** A gust over one sea. */
export interface Gust {
  toward: Direction;
  /** The sea's `strikes` as it blew. */
  strikes: ReadonlyMap<Cell, Strike>;
}

/** What everybody knows of one seat's waters. */
export interface Sea {
  ready: boolean;
  commitment: string | null;
  /** All hits, and the misses since the last gust, in the order they were answered. */
  strikes: Map<Cell, Strike>;
  gusts: Gust[];
  /** The shots or salvoes that it has answered since the last gust. */
  turns: number;
  lastSalvo: readonly Strike[];
  /** Fired at, but not yet answered. */
  incoming: readonly Cell[];
  /** The latest shot at this sea. */
  shot: EventOf<"FIRED"> | null;
  /** Hits that caught fire. */
  burning: Set<Cell>;
  revealed: { salt: string; fleet: Fleet } | null;
}

export type Battle = Record<Seat, Sea>;

function emptySea(): Sea {
  return {
    ready: false,
    commitment: null,
    strikes: new Map(),
    gusts: [],
    turns: 0,
    lastSalvo: [],
    incoming: [],
    shot: null,
    burning: new Set(),
    revealed: null,
  };
}

/** The state of one round after its events. */
export function foldBattle(events: readonly GameEvent[]): Battle {
  const battle: Battle = { host: emptySea(), guest: emptySea() };
  for (const event of events) {
    switch (event.type) {
      case "READIED":
        battle[event.seat].ready = true;
        battle[event.seat].commitment = event.commitment ?? null;
        break;
      case "FIRED":
        battle[opposite(event.seat)].incoming = event.cells;
        battle[opposite(event.seat)].shot = event;
        break;
      case "REPORTED": {
        const sea = battle[event.seat];
        for (const strike of event.results) {
          sea.strikes.set(strike.cell, strike);
          if (strike.outcome !== "MISS" && sea.shot?.aflame?.includes(strike.cell))
            sea.burning.add(strike.cell);
        }
        sea.lastSalvo = event.results;
        sea.incoming = [];
        sea.turns++;
        break;
      }
      case "GUST":
        for (const sea of [battle.host, battle.guest]) {
          sea.gusts.push({ toward: event.toward, strikes: sea.strikes });
          sea.strikes = new Map([...sea.strikes].filter(([, { outcome }]) => outcome !== "MISS"));
          sea.turns = 0;
        }
        break;
      case "REVEALED":
        battle[event.seat].revealed = event;
        break;
    }
  }
  return battle;
}

export function isUsed(sea: Sea, cell: Cell): boolean {
  return sea.strikes.has(cell) || sea.incoming.includes(cell);
}

export function tally(sea: Sea): { shots: number; hits: number; sunk: number } {
  const outcomes = [...sea.strikes.values()].map((strike) => strike.outcome);
  const swept = sea.gusts
    .flatMap(({ strikes }) => [...strikes.values()])
    .filter(({ outcome }) => outcome === "MISS");
  return {
    shots: outcomes.length + swept.length,
    hits: outcomes.filter((outcome) => outcome !== "MISS").length,
    sunk: outcomes.filter((outcome) => outcome === "SUNK").length,
  };
}

/** The shots that a seat can expect, for aiming ahead. On its turn, `next.shots` has the last word. */
export function expectedShots({ salvo, fleet }: NavalRules, own: Sea, enemy: Sea): number {
  if (salvo === "enemy_ships") return fleet.length - tally(enemy).sunk;
  if (salvo === "own_ships") return fleet.length - tally(own).sunk;
  return salvo === "desperation" ? 1 + tally(own).sunk : salvo;
}
