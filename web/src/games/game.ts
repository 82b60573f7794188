import type { ComponentChild, ComponentType } from "preact";
import type { Lesson } from "../coach/coach";
import type { Command, Rules, Seat } from "../protocol";
import type { Room } from "../table/room";
import type { Table } from "../table/table";

export interface GameProps {
  table: Table;
  room: Room;
}

export interface ScreenProps extends GameProps {
  /** In a replay, the coach's view of the next move. */
  lesson?: Lesson;
}

/** A family is the games that share a kind of rules, such as all naval ones. The room around it brings the status, chat, result and rematch. */
export interface Game {
  /** Every rule but who starts, in a few lines, for a player who is about to take a seat. */
  describe(rules: Rules): ComponentChild;
  /** A command to send without asking the player, such as the answer to a shot. */
  automaticMove(room: Room, seat: Seat, secret: unknown): Command | null;
  /** Of all that is saved with a seat, what another device needs to play on. */
  secretInUse?(room: Room, seat: Seat, secret: unknown): unknown;
  /** The app's own check of what `seat` revealed: whether it was honest, or null with nothing to check. */
  audit?(room: Room, seat: Seat): boolean | null;
  /** How `seat` has fired in this round. */
  shotsOf?(room: Room, seat: Seat): { shots: number; hits: number };
  /** Of all that was saved with the seat, the secret that it played this round with. */
  secretOf?(room: Room, seat: Seat, saved: unknown): unknown;
  Screen: ComponentType<ScreenProps>;
}

export interface RulesFormProps<R> {
  rules: R;
  change(fields: Partial<R>): void;
}

/** How the menu presents a family. All of it follows from the rules, so it fits presets yet to come. */
export interface Setup<R extends Rules = Rules> {
  /** What sets these rules apart, in a line. */
  tagline(rules: R): string;
  howToPlay(rules: R, game: string): string[];
  /** Why these rules cannot be played, if that is certain. */
  fault?(rules: R): string | null;
  /** What the computer does at the levels that this release knows. */
  levelNotes: Record<string, string>;
  /** The contents of a 48 by 48 picture. */
  Emblem(props: { rules: R }): ComponentChild;
  RulesForm(props: RulesFormProps<R>): ComponentChild;
  /** Whether a player keeps something back that a verified room would have it prove. */
  hasSecrets: boolean;
  /** The nearest thing that can be played without the server, and the rules that it takes from these. */
  offline(rules: R): { path: string; label: string; note: string; keeps: string[] };
}
