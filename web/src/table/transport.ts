import type { Command, GameEvent } from "../protocol";

/** Why a transport gave up, and what the player can do about it. */
export interface Disconnection {
  sentence: string;
  remedy: "menu" | "reload" | "resume";
}

export const MOVED: Disconnection = {
  sentence: "This game has moved to another tab or device.",
  remedy: "resume",
};

export type ConnectionState =
  | { state: "connecting" }
  | { state: "live" }
  /** `since` is when the server was last heard, by `steadyNow`. */
  | { state: "reconnecting"; sentence: string; since: number }
  /** `disconnection` is null when the room's own last event says why. */
  | { state: "ended"; disconnection: Disconnection | null };

/** Enough of an event to tell it from another that has its number after a restore. */
export type Mark = Pick<GameEvent, "n" | "type" | "at">;

/** A command that has had no answer. It has an `id` once it may have been sent. */
export interface Pending {
  command: Command;
  id?: number;
}

export type Verdict = { accepted: true } | { accepted: false; reason: string };

export interface TransportListener {
  /** The room's events in order, with no gap and no repeat. */
  events(events: readonly GameEvent[]): void;
  /** "live" promises that every event so far has been delivered. */
  connection(state: ConnectionState): void;
  /** The room has gone back to an earlier copy. The next events start again from the first. */
  restored(): void;
  /** Whether the server has said that it cannot take moves for now. */
  outage(isOn: boolean): void;
  /** The referee's time, in epoch milliseconds. */
  clock(now: number): void;
}

/** Where a table's events come from and its commands go. Screens know nothing else of the network. */
export interface Transport {
  /**
   * Applies the command at most once. An accepted one settles after its event was delivered.
   * `id` is the one that an earlier page gave it.
   */
  send(command: Command, id?: number): Promise<Verdict>;
  close(): void;
}

export type OpenTransport = (listener: TransportListener) => Transport;
