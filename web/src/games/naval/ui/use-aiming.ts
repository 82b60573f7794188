import { computed, signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { NavalRules, Seat } from "../../../protocol";
import { hasEnded, opposite } from "../../../table/room";
import type { Table } from "../../../table/table";
import { boardOf, type Cell } from "../../board";
import { expectedShots, foldBattle, isUsed } from "../logic/battle";
import type { Notation } from "../logic/notation";
import { ammoAgainst, blast, isOpen, priceOf, type Weapon } from "../logic/weapons";
import type { Input } from "./sea-grid";

/** Null for a spectator, and once the round is over. */
export function useAiming(table: Table, rules: NavalRules, notation: Notation): Aiming | null {
  const aiming = useMemo(() => table.seat && new Aiming(table, table.seat, rules, notation), [table]);
  return table.room.value && hasEnded(table.room.value) ? null : aiming;
}

/** The state of aiming and firing, whichever of mouse, finger, keys and typing drives it. */
export class Aiming {
  readonly pointer = signal<Cell | null>(null);
  /** Why the last action did nothing, or what it aimed at. `count` lets the same words be said twice. */
  readonly hint = signal({ text: "", count: 0 });
  private readonly chosenCells = signal<Cell[]>([]);
  /** How many gusts had blown when they were chosen. */
  private gustsAtChoice = 0;
  private readonly chosenWeapon = signal<Weapon>("gun");
  private readonly battle = computed(() => foldBattle(this.table.room.value?.round.events ?? []));
  private readonly target = computed(() => this.battle.value[opposite(this.seat)]);

  readonly mayFire = computed(() => this.table.turn.value?.action === "FIRE");
  readonly ammo = computed(() => ammoAgainst(this.rules, this.target.value));
  readonly weapon = computed(() => (this.canPay(this.chosenWeapon.value) ? this.chosenWeapon.value : "gun"));

  /** The most cells to aim at. A player may aim while the opponent has the turn. */
  readonly shots = computed(() => {
    if (this.weapon.value !== "gun") return 1;
    const expected = expectedShots(this.rules, this.battle.value[this.seat], this.target.value);
    return Math.max(1, this.table.turn.value?.shots ?? expected);
  });

  /** A cell drops out once it is fired at, so a refused salvo stays aimed. A gust does not bring it back. */
  readonly aimed = computed(() => {
    const sea = this.target.value;
    const wasSwept = (cell: Cell) =>
      sea.gusts.slice(this.gustsAtChoice).some(({ strikes }) => strikes.has(cell));
    return this.chosenCells.value
      .filter((cell) => !isUsed(sea, cell) && !wasSwept(cell))
      .slice(-this.shots.value);
  });

  /** The cells that the aimed shot would strike, or else a shot at the pointer. */
  readonly preview = computed(() => {
    const [sea, weapon, at] = [this.target.value, this.weapon.value, this.pointer.value];
    const pointed = at && isOpen(this.rules, sea, at) ? [at] : [];
    const cells = this.aimed.value.length > 0 ? this.aimed.value : pointed;
    return weapon === "gun"
      ? this.aimed.value
      : cells.flatMap((cell) => blast(this.rules, sea, weapon, cell));
  });

  constructor(
    private readonly table: Table,
    private readonly seat: Seat,
    readonly rules: NavalRules,
    readonly notation: Notation,
  ) {}

  canPay(weapon: Weapon): boolean {
    return priceOf(this.rules, weapon) <= (this.ammo.value ?? 1);
  }

  choose(weapon: Weapon): void {
    this.chosenWeapon.value = weapon;
    this.say("");
  }

  /** A click, tap or key on a cell. */
  act(cell: Cell, input: Input): void {
    const [aimed, shots, name] = [this.aimed.value, this.shots.value, this.notation.name(cell)];
    if (this.isFiring() || this.refusesUsed([cell])) return;
    // Only a mouse or a key fires at once, and never in a salvo game. A finger can slip, so a tap only aims.
    if (shots === 1 && input !== "touch" && this.mayFire.value && !this.isSalvo()) {
      this.aim([cell], "");
      void this.fire();
    } else if (shots === 1) this.aim([cell], this.mayFire.value ? "" : `${name} is aimed for your turn.`);
    else if (aimed.includes(cell)) {
      this.aim(
        aimed.filter((other) => other !== cell),
        `${name} taken back.`,
      );
    } else if (aimed.length < shots)
      this.aim([...aimed, cell], `${name}: ${aimed.length + 1} of ${shots} aimed.`);
    else this.say(`All ${shots} are aimed. Fire, or take one back.`);
  }

  /** Aim at typed cells, and fire if that completes the salvo. Whether the text was used up. */
  type(text: string): boolean {
    const cells = this.notation.parse(text);
    const shots = this.shots.value;
    if (!cells) {
      const last = boardOf(this.rules).cells.at(-1) ?? "A1";
      this.say(`Type a cell from ${this.notation.name("A1")} to ${this.notation.name(last)}.`);
      return false;
    }
    if (this.isFiring() || this.refusesUsed(cells)) return false;
    const salvo = shots === 1 ? cells : [...new Set([...this.aimed.value, ...cells])];
    if (salvo.length > shots) {
      this.say(`You have ${shots === 1 ? "1 shot" : `${shots} shots`}.`);
      return false;
    }
    this.aim(salvo, `${salvo.length} of ${shots} aimed.`);
    if (salvo.length === shots) void this.fire();
    return true;
  }

  async fire(): Promise<void> {
    const [cells, weapon] = [this.aimed.value, this.weapon.value];
    if (this.isFiring()) return;
    if (cells.length === 0) return this.say("Aim at a cell first.");
    if (this.table.connection.value.state !== "live") return this.say("Aimed. Fire once you are connected.");
    if (!this.mayFire.value) return this.say("Aimed. Fire when it is your turn.");
    this.say("");
    const isFired = await this.table.send({ type: "FIRE", cells, ...(weapon !== "gun" && { weapon }) });
    // Back to the cheapest, so that no habit spends a second bomb.
    if (isFired && weapon !== "gun") this.chosenWeapon.value = "gun";
  }

  isSalvo(): boolean {
    return this.rules.salvo !== 1 && this.weapon.value === "gun";
  }

  /** The sights stay on a shot until the room has it. */
  private isFiring(): boolean {
    return this.table.isSending("FIRE");
  }

  private refusesUsed(cells: readonly Cell[]): boolean {
    const used = cells.find((cell) => !isOpen(this.rules, this.target.value, cell));
    if (!used) return false;
    const name = this.notation.name(used);
    this.say(
      isUsed(this.target.value, used) ? `You have already fired at ${name}.` : `${name} is an island.`,
    );
    return true;
  }

  private aim(cells: Cell[], hint: string): void {
    this.gustsAtChoice = this.target.value.gusts.length;
    this.chosenCells.value = cells;
    this.say(hint);
  }

  private say(text: string): void {
    this.hint.value = { text, count: this.hint.value.count + 1 };
  }
}
