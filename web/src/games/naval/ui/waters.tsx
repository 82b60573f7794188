import { useMemo } from "preact/hooks";
import type { NavalRules } from "../../../protocol";
import { isUsed, type Sea, tally } from "../logic/battle";
import { type Cell, cellAt } from "../logic/cells";
import { type CellState, chartOf } from "../logic/chart";
import { inBrief } from "../logic/commentary";
import type { Fleet } from "../logic/fleet";
import type { Notation } from "../logic/notation";
import { shipTitle } from "../logic/titles";
import { Board } from "./board";
import type { Gunner } from "./gunner";
import { Mark } from "./mark";
import { Roster } from "./roster";
import { ShipOnSea } from "./ship-art";
import { areaOf } from "./units";

interface WatersProps {
  rules: NavalRules;
  notation: Notation;
  sea: Sea;
  title: string;
  side: "near" | "far" | "watched";
  /** Given for the viewer's own sea. */
  fleet?: Fleet;
  /** What the owner of this sea has left to fire. */
  ammo: number | null;
  isTarget: boolean;
  isOver: boolean;
  /** Given while the viewer can aim at this sea. */
  gunner: Gunner | null;
  isZoomed: boolean;
}

const SPOKEN: Partial<Record<CellState, string>> = {
  threatened: "fire spreads here next",
  clear: "no ship can be here",
};

/** One side of a battle: its board, the last shots at it, and the state of its fleet. */
export function Waters(props: WatersProps) {
  const { rules, notation, sea, title, fleet, gunner, isOver } = props;
  const chart = useMemo(() => chartOf(rules, sea, fleet), [sea, fleet]);
  const titleAt = useMemo(() => {
    const named = chart.ships.map(({ ship, cells }) => ({ name: shipTitle(rules, ship), cells }));
    return new Map(named.flatMap(({ name, cells }) => cells.map((cell) => [cell, name])));
  }, [chart]);
  const aimed = gunner?.aimed.value ?? [];
  const sights = isOver ? [] : [...aimed, ...sea.incoming];
  const latest = sea.lastSalvo.map(({ cell }) => cell);
  const marks = [...chart.states].filter(([, state]) => !(isOver && state === "threatened"));

  function describe(cell: Cell): string {
    const state = chart.states.get(cell);
    const words = [titleAt.get(cell), state && (SPOKEN[state] ?? state)].filter(Boolean).join(", ");
    return `${words || (chart.isComplete ? "water" : "unknown")}${sights.includes(cell) ? ", aimed at" : ""}`;
  }

  return (
    <section class={`waters waters-${props.side} ${props.isTarget ? "is-target" : ""}`}>
      <header>
        <h2>{title}</h2>
        <p class={`last-salvo ${sea.lastSalvo.some(({ outcome }) => outcome !== "MISS") ? "is-hit" : ""}`}>
          {inBrief(rules, notation, sea.lastSalvo)}
        </p>
      </header>
      <Board
        size={rules.size}
        notation={notation}
        label={title}
        describe={describe}
        cellClass={(cell) => (gunner && !isUsed(sea, cell) ? "is-open" : undefined)}
        sighted={gunner?.pointer.value ?? aimed.at(-1)}
        isZoomed={props.isZoomed}
        onAct={gunner ? (at, input) => gunner.act(cellAt(at), input) : undefined}
        onPoint={(at) => {
          if (gunner) gunner.pointer.value = at && cellAt(at);
        }}
      >
        {gunner && <path class="blast" d={areaOf(gunner.preview.value)} />}
        <g>
          {chart.ships.map(({ ship, cells, isSunk }) => (
            <ShipOnSea
              key={`${ship} ${cells}`}
              ship={ship}
              cells={cells}
              look={isSunk ? "sunk" : props.side === "far" ? "revealed" : "afloat"}
            />
          ))}
        </g>
        <g>
          {marks.map(([cell, state]) => (
            <Mark key={cell} cell={cell} kind={state} isNew={latest.includes(cell)} />
          ))}
        </g>
        <g>
          {latest.map((cell) => (
            <Mark key={cell} cell={cell} kind="last" />
          ))}
        </g>
        <g>
          {sights.map((cell) => (
            <Mark key={cell} cell={cell} kind="aim" isNew />
          ))}
        </g>
      </Board>
      <Roster
        rules={rules}
        chart={chart}
        title={title}
        hits={tally(sea).hits}
        ammo={props.ammo}
        isEnemy={props.side === "far"}
      />
    </section>
  );
}
