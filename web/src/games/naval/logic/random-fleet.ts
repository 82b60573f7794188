import { type Random, shuffled } from "../../../chance";
import type { NavalRules } from "../../../protocol";
import { boardOf, type Cell } from "../../board";
import { claimedBy, type Fleet } from "./fleet";
import { berths, parseShape } from "./shapes";

// Ten ships that may not touch on 10x10 come up legal about once in 4,000 draws.
const MAX_DRAWS = 40_000;
// Berths examined in one search: keeps the page responsive under rules that barely fit.
const SEARCH_BUDGET = 3_000_000;
const GLANCE_BUDGET = 100_000;

interface Unplaced {
  index: number;
  /** Equal for ships of the same shape. */
  kind: string;
  options: Cell[][];
}

function unplacedShips(rules: NavalRules): Unplaced[] {
  return rules.fleet.map(({ shape }, index) => ({
    index,
    kind: shape.join("/"),
    options: berths(parseShape(shape), boardOf(rules)),
  }));
}

/** False only if the fleet certainly does not fit. Quick enough to ask at each change of a form. */
export function mayFit(rules: NavalRules): boolean {
  const { rows, columns, islands } = boardOf(rules);
  // Ships that do not touch still do not overlap when each, like the sea, grows a cell down and right.
  const growth = rules.touching ? [0] : [0, 1];
  const areas = rules.fleet.map(({ shape }) => {
    const grown = parseShape(shape).flatMap(({ row, column }) =>
      growth.flatMap((down) => growth.map((right) => `${row + down} ${column + right}`)),
    );
    return new Set(grown).size;
  });
  const margin = growth.length - 1;
  const room = (rows + margin) * (columns + margin) - (rules.touching ? islands.size : 0);
  if (areas.reduce((sum, area) => sum + area) > room) return false;
  const budget = { left: GLANCE_BUDGET };
  return search(rules, unplacedShips(rules), budget) !== null || budget.left < 0;
}

/** Uniform over legal fleets, unless the rules are so tight that it takes a search. Null if that fails. */
export function randomFleet(rules: NavalRules, random: Random): Fleet | null {
  const ships = unplacedShips(rules);
  const mixed = () => ships.map((ship) => ({ ...ship, options: shuffled(ship.options, random) }));
  // Unshuffled berths pack the ships from one corner, which suits the tightest rules.
  const layout = draw(rules, ships, random) ?? search(rules, mixed()) ?? search(rules, ships);
  return layout && rules.fleet.map(({ ship }, index) => ({ ship, cells: layout[index] ?? [] }));
}

/** Starts over on any clash: moving only the clashing ship would favour some fleets. */
function draw(rules: NavalRules, ships: Unplaced[], random: Random): Cell[][] | null {
  const claims = new Map<Cell[], readonly Cell[]>();
  for (let attempt = 0; attempt < MAX_DRAWS; attempt++) {
    const layout: Cell[][] = [];
    const taken = new Set<Cell>();
    for (const { options } of ships) {
      const cells = options[Math.floor(random() * options.length)];
      if (!cells || cells.some((cell) => taken.has(cell))) break;
      const claim = claims.get(cells) ?? claimedBy(rules, cells);
      claims.set(cells, claim);
      for (const cell of claim) taken.add(cell);
      layout.push(cells);
    }
    if (layout.length === ships.length) return layout;
  }
  return null;
}

/** Backtracking, always on the ship with the fewest berths left. */
function search(rules: NavalRules, ships: Unplaced[], budget = { left: SEARCH_BUDGET }): Cell[][] | null {
  const layout: Cell[][] = [];

  function place(unplaced: Unplaced[]): boolean {
    const [ship, ...others] = [...unplaced].sort((a, b) => a.options.length - b.options.length);
    if (!ship) return true;
    // A berth that failed for one ship fails for its twins too.
    const failed = new Set<string>();
    for (const cells of ship.options) {
      if (budget.left < 0) return false;
      const taken = new Set(claimedBy(rules, cells));
      const narrowed = others.map((other) => {
        budget.left -= other.options.length;
        const isOpen = (option: Cell[]) =>
          !option.some((cell) => taken.has(cell)) && !(other.kind === ship.kind && failed.has(`${option}`));
        return { ...other, options: other.options.filter(isOpen) };
      });
      layout[ship.index] = cells;
      if (place(narrowed)) return true;
      failed.add(`${cells}`);
    }
    return false;
  }

  return place(ships) ? layout : null;
}
