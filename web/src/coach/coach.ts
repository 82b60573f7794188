/** What a family of games must offer for its replays to have a coach. */

import type { Cell } from "../games/board";
import type { Seat } from "../protocol";
import type { Room } from "../table/room";

/** What the coach makes of one move, knowing only what the mover knew. */
export interface Lesson {
  /** How many moves of the round came before it. */
  after: number;
  mover: Seat;
  /** For each cell that is still unused, the chance that a ship lies there. */
  odds?: ReadonlyMap<Cell, number>;
  /** The coach's own move: the cells to fire at, or a line's two ends. Empty if it has none. */
  choice: readonly Cell[];
  /** They follow "Next,". */
  words: string;
}

/** How one seat played the round. */
export interface Summary {
  words: string[];
  /** The moves most worth a second look. */
  moments: { after: number; label: string }[];
}

export interface Coach<L extends Lesson = Lesson> {
  /** For a round that has ended, in any order. The work comes in slices, and null marks the end of one. */
  lessons(room: Room): Iterable<L | null>;
  /** `lessons` are all of one seat's, in the order of play. */
  sumUp(lessons: readonly L[]): Summary;
}
