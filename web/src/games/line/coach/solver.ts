/** Who wins Hold That Line from a position, with the best play on both sides. */

import { type Board, DIRECTIONS } from "../../board";
import { type Dot, extended, type Path, ray, type Stroke, starts, targets } from "../logic/path";

// A few seconds of a phone's time, and some tens of megabytes.
const MOST_POSITIONS = 400_000;
const POSITIONS_IN_A_SLICE = 5000;

export class TooHard extends Error {}

/** A set of dots or squares is a sum of powers of two. There can be more than `&` takes. */
const has = (set: number, bit: number) => Math.floor(set / bit) % 2 === 1;

/** One step of a line. `square` is 0 unless it is a diagonal. */
interface Step {
  to: number;
  dot: number;
  square: number;
}

/** It remembers what it has solved, so ask about a game's last position first. */
export class Solver {
  private readonly known = new Map<string, boolean>();
  private readonly rays: Step[][][];
  private pauseAt = 0;

  constructor(private readonly board: Board) {
    this.rays = board.cells.map((from) =>
      DIRECTIONS.map((heading) =>
        [...ray(board, from, heading)].map(({ dot, square }) => ({
          to: board.cells.indexOf(dot),
          dot: this.setOf([dot]),
          square: this.setOf(square ? [square] : []),
        })),
      ),
    );
  }

  /** Whether the player to move wins, once there is a line. Yields between slices of its work. Throws `TooHard`. */
  *wins({ dots, squares, ends }: Path): Generator<null, boolean> {
    const [one = 0, other = 0] = ends.map((end) => this.board.cells.indexOf(end));
    for (;;) {
      this.pauseAt = Math.min(this.known.size + POSITIONS_IN_A_SLICE, MOST_POSITIONS);
      const wins = this.search(this.setOf(dots), this.setOf(squares), one, other);
      if (wins !== null) return wins;
      if (this.known.size >= MOST_POSITIONS) throw new TooHard();
      yield null;
    }
  }

  *winningStroke(path: Path): Generator<null, Stroke | null> {
    for (const from of starts(this.board, path)) {
      for (const to of targets(this.board, path, from)) {
        if (!(yield* this.wins(extended(this.board, path, { from, to })))) return { from, to };
      }
    }
    return null;
  }

  private setOf(dots: Iterable<Dot>): number {
    return [...dots].reduce((set, dot) => set + 2 ** this.board.cells.indexOf(dot), 0);
  }

  /** Null if the slice ran out. What was solved on the way is known to the next. */
  private search(dots: number, squares: number, one: number, other: number): boolean | null {
    const key = `${dots} ${squares} ${Math.min(one, other)} ${Math.max(one, other)}`;
    const known = this.known.get(key);
    if (known !== undefined) return known;
    if (this.known.size >= this.pauseAt) return null;
    let canDraw = false;
    for (const from of [one, other]) {
      for (const steps of this.rays[from] ?? []) {
        let [dotsAfter, squaresAfter] = [dots, squares];
        for (const { to, dot, square } of steps) {
          if (has(dots, dot) || (square && has(squares, square))) break;
          canDraw = true;
          dotsAfter += dot;
          squaresAfter += square;
          const nextWins = this.search(dotsAfter, squaresAfter, to, from === one ? other : one);
          if (nextWins === null) return null;
          if (!nextWins) return this.remember(key, true);
        }
      }
    }
    return this.remember(key, !canDraw);
  }

  private remember(key: string, wins: boolean): boolean {
    this.known.set(key, wins);
    return wins;
  }
}
