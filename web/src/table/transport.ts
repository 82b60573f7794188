import type { Command, GameEvent } from "../protocol";

/** Why a transport gave up, and what the player can do about it. */
export interface Ending {
  sentence: string;
  remedy: "menu" | "reload" | "resume";
}

export type Link =
  | { state: "connecting" }
  | { state: "live" }
  | { state: "reconnecting"; sentence: string }
  /** `ending` is null when the room's own last event says why. */
  | { state: "ended"; ending: Ending | null };

export type Verdict = { accepted: true } | { accepted: false; reason: string };

export interface TransportListener {
  /** The room's events in order, with no gap and no repeat. */
  events(events: readonly GameEvent[]): void;
  /** "live" promises that every event so far has been delivered. */
  link(link: Link): void;
  /** The referee's time, in epoch milliseconds. */
  clock(now: number): void;
}

/** Where a table's events come from and its commands go. Screens know nothing else of the network. */
export interface Transport {
  /** Applies the command at most once. An accepted one settles after its event was delivered. */
  send(command: Command): Promise<Verdict>;
  close(): void;
}

export type OpenTransport = (listener: TransportListener) => Transport;
