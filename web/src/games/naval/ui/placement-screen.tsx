import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { NavalRules } from "../../../protocol";
import { boardOf, cellAt, type Point } from "../../board";
import type { GameProps } from "../../game";
import { hasModifier } from "../../grid-input";
import { claimedBy, commitment, isPlaced } from "../logic/fleet";
import { notationFor } from "../logic/notation";
import { shipTitles } from "../logic/titles";
import { followDrag } from "./drag";
import { LayoutPicker } from "./layout-picker";
import { type Input, SeaGrid } from "./sea-grid";
import { ShipIcon, ShipOnSea } from "./ship-art";
import { Tool, ZoomTool } from "./tools";
import { areaOf } from "./units";
import { usePlacement } from "./use-placement";
import { LeeEdge } from "./weather";

// With more ships than this, a phone has room for their pictures only.
const MOST_NAMED_CARDS = 6;

export function PlacementScreen({ table, room, rules }: GameProps & { rules: NavalRules }) {
  const board = boardOf(rules);
  const notation = notationFor(room.opened.game, board);
  const isZoomed = useSignal(false);
  const placement = usePlacement(table, room, rules, notation);
  const grid = useRef<HTMLDivElement>(null);
  // From Ready until its answer, the fleet must stay the one that was committed to.
  const isLocked = () => !table.canAct.value;

  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea");
      if (isTyping || isLocked() || hasModifier(event)) return;
      if (event.key.toLowerCase() === "r") placement.turn(placement.pointer.value);
      if (event.key === "Escape") placement.letGo();
    }
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, [placement]);

  function act(at: Point, input: Input) {
    if (isLocked()) return;
    const index = placement.indexAt(cellAt(at));
    if (placement.held.value) {
      const isDown = placement.putDown(at);
      // A finger cannot hover, so a refused tap leaves the preview that shows why.
      if (input === "touch") point(isDown ? null : at);
    } else if (index >= 0 && input === "keys") placement.pickUp(index, at);
    else if (index >= 0) placement.turn(at);
  }

  function point(at: Point | null) {
    placement.pointer.value = at;
  }

  function drag(press: PointerEvent, index: number, from?: Point) {
    if (isLocked() || index < 0 || !grid.current) return;
    followDrag(press, grid.current, board, {
      start: () => placement.pickUp(index, from),
      move: point,
      drop(at) {
        if (at && !isLocked()) placement.putDown(at);
        placement.letGo();
        point(null);
      },
    });
  }

  function ready() {
    const { salt, fleet } = placement.secret.value;
    placement.letGo();
    void table.send({ type: "READY", commitment: commitment(salt, fleet) });
  }

  const { fleet } = placement;
  const heldIndex = placement.held.value?.index;
  const preview = placement.preview.value;
  const forecast = room.round.started?.forecast;
  const titles = shipTitles(rules);
  const shipAt = new Map(fleet.flatMap(({ ship, cells }) => cells.map((cell) => [cell, ship])));
  const others = fleet.flatMap(({ cells }, index) => (index === heldIndex ? [] : cells));
  const kept = rules.touching ? [] : claimedBy(rules, others);
  return (
    <div class="placement">
      <SeaGrid
        board={board}
        notation={notation}
        label="Your fleet"
        gridRef={grid}
        isZoomed={isZoomed.value}
        describe={(cell) =>
          titles.get(shipAt.get(cell) ?? "") ?? (kept.includes(cell) ? "water, beside a ship" : "water")
        }
        cellClass={(cell) => (shipAt.has(cell) ? "is-draggable" : undefined)}
        onAct={act}
        onPoint={point}
        onPress={(at, press) => drag(press, placement.indexAt(cellAt(at)), at)}
      >
        <path class="kept-clear" d={areaOf(kept)} />
        {preview && (
          <path class={preview.isLegal ? "berth-legal" : "berth-illegal"} d={areaOf(preview.cells)} />
        )}
        {fleet.map((ship, index) => (
          <ShipOnSea
            key={ship.ship}
            rules={rules}
            {...ship}
            look={index === heldIndex ? "lifted" : "afloat"}
          />
        ))}
        {preview && <ShipOnSea rules={rules} {...preview} look={preview.isLegal ? "legal" : "illegal"} />}
        {forecast && <LeeEdge board={board} toward={forecast} />}
      </SeaGrid>
      <div class="placement-controls">
        <p class="hint" aria-live="polite">
          {placement.message.value ||
            `Drag to move, tap to turn.${rules.touching ? "" : " Ships may not touch."}${forecast ? ` First gust: ${forecast}.` : ""}`}
        </p>
        <div class={`ship-cards ${fleet.length > MOST_NAMED_CARDS ? "is-crowded" : ""}`}>
          {rules.fleet.map(({ ship, shape }, index) => (
            <button
              key={ship}
              type="button"
              class={`ship-card ${fleet[index]?.cells.length ? "is-placed" : ""}`}
              aria-pressed={index === heldIndex}
              disabled={isLocked()}
              onClick={() => placement.pickUp(index)}
              onPointerDown={(press) => drag(press, index)}
            >
              <ShipIcon ship={ship} rows={shape} look="afloat" />
              <span>{titles.get(ship)}</span>
            </button>
          ))}
        </div>
        <div class="placement-actions">
          <Tool icon="shuffle" label="Shuffle" disabled={isLocked()} onClick={() => placement.shuffle()} />
          <Tool icon="clear" label="Clear" disabled={isLocked()} onClick={() => placement.clear()} />
          <Tool icon="turn" label="Turn" disabled={isLocked()} onClick={() => placement.turnHeld()} />
          <LayoutPicker room={room} rules={rules} placement={placement} disabled={isLocked()} />
          <ZoomTool board={board} isZoomed={isZoomed} />
          <button
            type="button"
            class="primary"
            disabled={isLocked() || !fleet.every(isPlaced)}
            onClick={ready}
          >
            Ready
          </button>
        </div>
        <p class="key-help">
          <kbd>Arrows</kbd> move, <kbd translate={false}>R</kbd> turns, <kbd>Enter</kbd> lifts a ship or puts
          it down.
        </p>
      </div>
    </div>
  );
}
