import { computed, type Signal, signal } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { randomHex } from "../../../chance";
import type { NavalRules } from "../../../protocol";
import type { Room } from "../../../table/room";
import type { Table } from "../../../table/table";
import { boardOf, type Cell, cellAt, type Point, pointOf } from "../../board";
import {
  type HeldShip,
  holding,
  holdingAt,
  landing,
  moved,
  objection,
  turnedInPlace,
} from "../logic/arranging";
import { emptyFleet, type Fleet, isPlaced, poseIn } from "../logic/fleet";
import type { Notation } from "../logic/notation";
import { randomFleet } from "../logic/random-fleet";
import { type Secret, secretFor, withSecret } from "../logic/secret";
import { parseShape, type Shape, turned } from "../logic/shapes";
import { shipTitle } from "../logic/titles";

/** Starts from the fleet saved for this round, or a random one. The table saves every change to it. */
export function usePlacement(table: Table, room: Room, rules: NavalRules, notation: Notation): Placement {
  const placement = useMemo(() => {
    const secret = secretFor(room, table.secret.peek()) ?? freshSecret(rules, room.round.number);
    return new Placement(rules, notation, signal(secret));
  }, [table]);
  useLayoutEffect(
    () =>
      placement.secret.subscribe((secret) => {
        table.secret.value = withSecret(table.secret.peek(), secret);
      }),
    [table],
  );
  return placement;
}

function freshSecret(rules: NavalRules, round: number): Secret {
  return { round, salt: randomHex(32), fleet: randomFleet(rules, Math.random) ?? emptyFleet(rules) };
}

/** The state of placing a fleet, whichever of mouse, finger and keys drives it. */
export class Placement {
  /** A held ship keeps its old berth until it is put down, so letting go loses nothing. */
  readonly held = signal<HeldShip | null>(null);
  readonly pointer = signal<Point | null>(null);
  /** What the last action did, or why it did nothing. */
  readonly message = signal("");
  private lastPlaced = 0;

  readonly preview = computed(() => {
    const [held, at] = [this.held.value, this.pointer.value];
    if (!held || !at) return null;
    const cells = landing(held, at, boardOf(this.rules));
    const isLegal = !objection(this.rules, this.fleet, held.index, cells);
    return { ship: this.fleet[held.index]?.ship ?? "", cells, isLegal };
  });

  constructor(
    private readonly rules: NavalRules,
    private readonly notation: Notation,
    readonly secret: Signal<Secret>,
  ) {
    this.holdNextUnplaced();
  }

  get fleet(): Fleet {
    return this.secret.value.fleet;
  }

  indexAt(cell: Cell): number {
    return this.fleet.findIndex((ship) => ship.cells.includes(cell));
  }

  shuffle(): void {
    const fleet = randomFleet(this.rules, Math.random);
    if (fleet) this.arrange(fleet, "Fleet shuffled.");
    else this.message.value = "These ships barely fit. Try again, or place them yourself.";
  }

  adopt(name: string, fleet: Fleet): void {
    this.arrange(fleet, `${name} is well known: move a ship or two.`);
  }

  clear(): void {
    this.arrange(emptyFleet(this.rules), "Board cleared.");
  }

  /** By the cell `at` if given, else by its first cell. */
  pickUp(index: number, at?: Point): void {
    const ship = this.fleet[index];
    if (at && ship) this.held.value = holdingAt(this.rules, index, ship, at);
    else if (this.held.value?.index !== index) this.held.value = holding(index, this.shapeOf(index));
    this.message.value = `Choose a place for ${this.title(index)}.`;
  }

  /** Whether the held ship could lie there. */
  putDown(at: Point): boolean {
    const held = this.held.value;
    if (!held) return false;
    const cells = landing(held, at, boardOf(this.rules));
    const refusal = objection(this.rules, this.fleet, held.index, cells);
    if (refusal) this.message.value = refusal;
    else this.place(held.index, cells);
    return !refusal;
  }

  letGo(): void {
    this.holdNextUnplaced();
  }

  /** Turn the held ship, else the one at `at`. */
  turn(at: Point | null): void {
    const held = this.held.value;
    const index = at ? this.indexAt(cellAt(at)) : -1;
    if (held) {
      this.held.value = holding(held.index, turned(held.shape));
      this.message.value = `${this.title(held.index)} turned ${direction(this.held.value)}.`;
    } else if (at && index >= 0) {
      const cells = turnedInPlace(this.rules, this.fleet, index, at);
      if (cells) this.place(index, cells);
      else this.message.value = `${this.title(index)} has no room to turn here.`;
    } else this.message.value = "Choose a ship to turn.";
  }

  /** The Turn button has no pointer to go by: it turns the held ship, else the last one moved, where it lies. */
  turnHeld(): void {
    const wasHeld = this.held.value !== null;
    const index = this.held.value?.index ?? this.lastPlaced;
    const bow = this.fleet[index]?.cells[0];
    const cells = bow && turnedInPlace(this.rules, this.fleet, index, pointOf(bow));
    if (!cells) {
      this.turn(bow ? pointOf(bow) : null);
      return;
    }
    this.place(index, cells);
    if (wasHeld) this.held.value = holding(index, this.shapeOf(index));
  }

  private place(index: number, cells: Cell[]): void {
    this.lastPlaced = index;
    const names = cells.map(this.notation.name);
    const span = names.length > 1 ? `${names[0]} to ${names.at(-1)}` : names[0];
    this.arrange(moved(this.fleet, index, cells), `${this.title(index)} at ${span}.`);
  }

  private arrange(fleet: Fleet, message: string): void {
    this.secret.value = { ...this.secret.value, fleet };
    this.holdNextUnplaced();
    const next = this.held.value;
    this.message.value = next ? `${message} Next: ${this.title(next.index)}.` : message;
  }

  private holdNextUnplaced(): void {
    const index = this.fleet.findIndex((ship) => !isPlaced(ship));
    const rows = this.rules.fleet[index]?.shape;
    this.held.value = rows ? holding(index, parseShape(rows)) : null;
  }

  private shapeOf(index: number): Shape {
    const ship = this.fleet[index];
    if (ship && isPlaced(ship)) return poseIn(this.rules, ship).shape;
    return parseShape(this.rules.fleet[index]?.shape ?? []);
  }

  private title(index: number): string {
    return shipTitle(this.rules, this.fleet[index]?.ship ?? "");
  }
}

function direction({ shape }: HeldShip): string {
  if (shape.every(({ row }) => row === 0)) return "across";
  return shape.every(({ column }) => column === 0) ? "down" : "a quarter";
}
