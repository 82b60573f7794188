import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Lesson } from "../../../coach/coach";
import type { Direction, NavalRules } from "../../../protocol";
import { boardOf, type Cell, cellAt } from "../../board";
import { type Sea, tally } from "../logic/battle";
import { inBrief } from "../logic/commentary";
import type { Fleet } from "../logic/fleet";
import type { Notation } from "../logic/notation";
import { type CellState, seaViewOf } from "../logic/sea-view";
import { shipTitle } from "../logic/titles";
import { isOpen } from "../logic/weapons";
import { HeatMap } from "./heat-map";
import { Mark } from "./mark";
import { Roster } from "./roster";
import { SeaGrid } from "./sea-grid";
import { ShipOnSea } from "./ship-art";
import { areaOf } from "./units";
import type { Aiming } from "./use-aiming";
import { Drifting, LeeEdge } from "./weather";

interface SeaPanelProps {
  rules: NavalRules;
  notation: Notation;
  sea: Sea;
  title: string;
  side: "own" | "enemy" | "watched";
  /** Given for the viewer's own sea. */
  fleet?: Fleet;
  /** The coach's view of the next shot at this sea. */
  lesson?: Lesson;
  /** What the owner of this sea has left to fire. */
  ammo: number | null;
  isTarget: boolean;
  isOver: boolean;
  /** Given while the viewer can aim at this sea. */
  aiming: Aiming | null;
  isZoomed: boolean;
  /** Where the next gust will blow, if one is to come. */
  forecast?: Direction;
  /** Shown beside the title. */
  children?: ComponentChildren;
}

const SPOKEN: Partial<Record<CellState, string>> = {
  threatened: "fire spreads here next",
  clear: "no ship can be here",
  faded: "probably empty",
};

/** One side of a battle: its board, the last shots at it, and the state of its fleet. */
export function SeaPanel(props: SeaPanelProps) {
  const { rules, notation, sea, title, fleet, lesson, aiming, isOver, forecast } = props;
  const view = useMemo(() => seaViewOf(rules, sea, fleet), [sea, fleet]);
  const titleAt = useMemo(() => {
    const named = view.ships.map(({ ship, cells }) => ({ name: shipTitle(rules, ship), cells }));
    return new Map(named.flatMap(({ name, cells }) => cells.map((cell) => [cell, name])));
  }, [view]);
  const aimed = aiming?.aimed.value ?? [];
  const sights = isOver ? [] : [...aimed, ...sea.incoming, ...(lesson?.choice ?? [])];
  const latest = sea.lastSalvo.map(({ cell }) => cell);
  const marks = [...view.states].filter(([, state]) => !(isOver && state === "threatened"));
  const isAdrift = (state: CellState) => state === "faded" || state === "clear";
  const gust = sea.gusts.at(-1)?.toward;
  const anchored = view.ships.filter(
    ({ cells, isSunk }) => forecast && !isSunk && cells.some((cell) => sea.strikes.has(cell)),
  );

  function describe(cell: Cell): string {
    const state = view.states.get(cell);
    const anchor = anchored.some(({ cells }) => cells.includes(cell)) && "at anchor";
    const words = [titleAt.get(cell), anchor, state && (SPOKEN[state] ?? state)].filter(Boolean).join(", ");
    const chance = lesson?.odds?.get(cell);
    const odds = chance === undefined ? "" : `, ${Math.round(100 * chance)}%`;
    const aim = !sights.includes(cell) ? "" : lesson ? ", the coach's choice" : ", aimed at";
    return `${words || (view.isComplete ? "water" : "unknown")}${odds}${aim}`;
  }

  return (
    <section class={`sea-panel sea-${props.side} ${props.isTarget ? "is-target" : ""}`}>
      <header class={sea.lastSalvo.some(({ outcome }) => outcome === "SUNK") ? "has-sinking" : undefined}>
        <h2>{title}</h2>
        {props.children}
        <p class={`last-salvo ${sea.lastSalvo.some(({ outcome }) => outcome !== "MISS") ? "is-hit" : ""}`}>
          {inBrief(rules, notation, sea.lastSalvo)}
        </p>
      </header>
      <SeaGrid
        board={boardOf(rules)}
        notation={notation}
        label={title}
        describe={describe}
        cellClass={(cell) => (aiming && isOpen(rules, sea, cell) ? "is-open" : undefined)}
        highlighted={aiming?.pointer.value ?? aimed.at(-1)}
        isZoomed={props.isZoomed}
        onAct={aiming ? (at, input) => aiming.act(cellAt(at), input) : undefined}
        onPoint={(at) => {
          if (aiming) aiming.pointer.value = at && cellAt(at);
        }}
      >
        {aiming && <path class="blast" d={areaOf(aiming.preview.value)} />}
        <g>
          {view.ships.map(({ ship, cells, isSunk, hasDrifted }) => (
            <ShipOnSea
              key={`${ship} ${cells}`}
              rules={rules}
              drift={hasDrifted ? gust : undefined}
              ship={ship}
              cells={cells}
              look={isSunk ? "sunk" : props.side === "enemy" ? "revealed" : "afloat"}
            />
          ))}
        </g>
        {lesson?.odds && <HeatMap odds={lesson.odds} />}
        {forecast && <LeeEdge board={boardOf(rules)} toward={forecast} />}
        <Drifting key={sea.gusts.length} toward={gust}>
          {marks.map(([cell, state]) => isAdrift(state) && <Mark key={cell} cell={cell} kind={state} />)}
        </Drifting>
        <g>
          {anchored.map(({ ship, cells }) => {
            const cell = cells.find((part) => !sea.strikes.has(part));
            return cell && <Mark key={ship} cell={cell} kind="anchor" />;
          })}
        </g>
        <g>
          {marks
            .filter(([, state]) => !isAdrift(state))
            .map(([cell, state]) => (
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
      </SeaGrid>
      <Roster
        rules={rules}
        view={view}
        title={title}
        hits={tally(sea).hits}
        ammo={props.ammo}
        isEnemy={props.side === "enemy"}
      />
    </section>
  );
}
