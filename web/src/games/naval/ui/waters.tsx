import type { NavalRules, Strike } from "../../../protocol";
import { type Sea, tally } from "../logic/battle";
import type { Cell, Point } from "../logic/cells";
import { type Fleet, type Ship, shipTitle } from "../logic/fleet";
import { locateWrecks } from "../logic/wrecks";
import { Board, type Input } from "./board";
import { Mark, type MarkKind } from "./mark";
import { ShipIcon, ShipOnSea } from "./ship-art";

interface WatersProps {
  rules: NavalRules;
  sea: Sea;
  title: string;
  side: "near" | "far";
  /** Given for the viewer's own sea. */
  fleet?: Fleet;
  aimed?: readonly Cell[];
  isTarget?: boolean;
  isOver: boolean;
  onAct?(at: Point, input: Input): void;
}

function strikeSentence({ cell, outcome, ship }: Strike): string {
  if (outcome === "SUNK") return `${cell}: ${ship ? shipTitle(ship) : "ship"} sunk`;
  return `${cell}: ${outcome.toLowerCase()}`;
}

/** One side of a battle: its board, the last shots at it, and the state of its fleet. */
export function Waters({ rules, sea, title, side, fleet, aimed = [], isTarget, isOver, onAct }: WatersProps) {
  const strikes = [...sea.strikes.values()];
  const known = fleet ?? sea.revealed;
  const ships = known ?? locateWrecks(rules, strikes);
  const isSunk = (ship: Ship) => ship.cells.every((cell) => sea.strikes.has(cell));
  const shipAt = (cell: Cell) => ships.find((ship) => ship.cells.includes(cell));
  const sunkNames = [...ships.filter(isSunk), ...strikes].map(({ ship }) => ship);
  const sights = isOver ? [] : [...aimed, ...sea.incoming];

  function markOf({ cell, outcome }: Strike): MarkKind {
    const ship = shipAt(cell);
    if (outcome === "MISS") return "miss";
    return outcome === "SUNK" || (ship && isSunk(ship)) ? "sunk" : "hit";
  }

  function describe(cell: Cell): string {
    const ship = shipAt(cell);
    const strike = sea.strikes.get(cell);
    const words = [
      ship && shipTitle(ship.ship),
      strike && markOf(strike),
      sights.includes(cell) && "aimed at",
    ];
    return words.filter(Boolean).join(", ") || (known ? "water" : "unknown");
  }

  return (
    <section class={`waters waters-${side} ${isTarget ? "is-target" : ""}`}>
      <header>
        <h2>{title}</h2>
        <p class="last-salvo" aria-live="polite" aria-atomic="true">
          {sea.lastSalvo.length > 0 && <span class="unseen">{title}, </span>}
          {sea.lastSalvo.map(strikeSentence).join(", ")}
        </p>
      </header>
      <Board
        size={rules.size}
        label={title}
        describe={describe}
        cellClass={(cell) => (isTarget && !sea.strikes.has(cell) ? "is-open" : undefined)}
        onAct={onAct}
      >
        {ships.map((ship) => (
          <ShipOnSea key={ship.ship} {...ship} look={isSunk(ship) ? "sunk" : fleet ? "afloat" : "revealed"} />
        ))}
        {strikes.map((strike) => (
          <Mark key={strike.cell} cell={strike.cell} kind={markOf(strike)} />
        ))}
        {sea.lastSalvo.map(({ cell }) => (
          <Mark key={cell} cell={cell} kind="last" />
        ))}
        {sights.map((cell) => (
          <Mark key={cell} cell={cell} kind="aim" />
        ))}
      </Board>
      <ul class="roster" aria-label={`${title}: ships`}>
        {rules.fleet.map(({ ship, shape }) => {
          const look = sunkNames.includes(ship) ? "sunk" : "afloat";
          return (
            <li key={ship} class={`is-${look}`} title={shipTitle(ship)}>
              <ShipIcon ship={ship} rows={shape} look={look} />
              <span class="unseen">{`${shipTitle(ship)}, ${look}`}</span>
            </li>
          );
        })}
      </ul>
      {isOver && strikes.length > 0 && <Accuracy sea={sea} />}
    </section>
  );
}

function Accuracy({ sea }: { sea: Sea }) {
  const { shots, hits } = tally(sea);
  return (
    <p class="accuracy">
      {hits} of {shots} {shots === 1 ? "shot" : "shots"} hit ({Math.round((100 * hits) / shots)}%)
    </p>
  );
}
