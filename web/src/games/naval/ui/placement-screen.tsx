import { effect, signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { NavalRules } from "../../../protocol";
import type { GameProps } from "../../game";
import { cellAt, type Point } from "../logic/cells";
import { claimedBy, commitment, isPlaced } from "../logic/fleet";
import { notationFor } from "../logic/notation";
import { secretFor } from "../logic/secret";
import { shipTitles } from "../logic/titles";
import { Board, type Input } from "./board";
import { followDrag } from "./drag";
import { LayoutPicker } from "./layout-picker";
import { ShipIcon, ShipOnSea } from "./ship-art";
import { freshSecret, Shipyard } from "./shipyard";
import { Tool, ZoomTool } from "./tools";
import { areaOf } from "./units";

// With more ships than this, a phone has room for their pictures only.
const MOST_NAMED_CARDS = 6;

export function PlacementScreen({ table, room, rules }: GameProps & { rules: NavalRules }) {
  const notation = notationFor(room.opened.game, rules.size);
  const isZoomed = useSignal(false);
  const [draft, yard] = useMemo(() => {
    const draft = signal(secretFor(room, table.secret.peek()) ?? freshSecret(rules, room.round.number));
    return [draft, new Shipyard(rules, notation, draft)] as const;
  }, [table]);
  const grid = useRef<HTMLDivElement>(null);
  // From Ready until its answer, the fleet must stay the one that was committed to.
  const isLocked = () => !table.canAct.value;

  useLayoutEffect(
    () =>
      effect(() => {
        table.secret.value = draft.value;
      }),
    [table],
  );

  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea");
      if (isTyping || isLocked() || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key.toLowerCase() === "r") yard.turn(yard.pointer.value);
      if (event.key === "Escape") yard.letGo();
    }
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, [yard]);

  function act(at: Point, input: Input) {
    if (isLocked()) return;
    const index = yard.indexAt(cellAt(at));
    if (yard.hand.value) {
      const isDown = yard.putDown(at);
      // A finger cannot hover, so a refused tap leaves the preview that shows why.
      if (input === "touch") point(isDown ? null : at);
    } else if (index >= 0 && input === "keys") yard.pickUp(index, at);
    else if (index >= 0) yard.turn(at);
  }

  function point(at: Point | null) {
    yard.pointer.value = at;
  }

  function drag(press: PointerEvent, index: number, from?: Point) {
    if (isLocked() || index < 0 || !grid.current) return;
    followDrag(press, grid.current, rules.size, {
      start: () => yard.pickUp(index, from),
      move: point,
      drop(at) {
        if (at && !isLocked()) yard.putDown(at);
        yard.letGo();
        point(null);
      },
    });
  }

  function ready() {
    const { salt, fleet } = draft.value;
    yard.letGo();
    void table.send({ type: "READY", commitment: commitment(salt, fleet) });
  }

  const { fleet } = yard;
  const held = yard.hand.value?.index;
  const preview = yard.preview.value;
  const titles = shipTitles(rules);
  const shipAt = new Map(fleet.flatMap(({ ship, cells }) => cells.map((cell) => [cell, ship])));
  const others = fleet.flatMap(({ cells }, index) => (index === held ? [] : cells));
  const kept = rules.touching ? [] : claimedBy(rules, others);
  return (
    <div class="placement">
      <Board
        size={rules.size}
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
        onPress={(at, press) => drag(press, yard.indexAt(cellAt(at)), at)}
      >
        <path class="kept-clear" d={areaOf(kept)} />
        {preview && (
          <path class={preview.isLegal ? "berth-legal" : "berth-illegal"} d={areaOf(preview.cells)} />
        )}
        {fleet.map((ship, index) => (
          <ShipOnSea key={ship.ship} {...ship} look={index === held ? "lifted" : "afloat"} />
        ))}
        {preview && <ShipOnSea {...preview} look={preview.isLegal ? "legal" : "illegal"} />}
      </Board>
      <div class="dock">
        <p class="hint" aria-live="polite">
          {yard.message.value || `Drag to move, tap to turn.${rules.touching ? "" : " Ships may not touch."}`}
        </p>
        <div class={`ship-cards ${fleet.length > MOST_NAMED_CARDS ? "is-crowded" : ""}`}>
          {rules.fleet.map(({ ship, shape }, index) => (
            <button
              key={ship}
              type="button"
              class={`ship-card ${fleet[index]?.cells.length ? "is-placed" : ""}`}
              aria-pressed={index === held}
              disabled={isLocked()}
              onClick={() => yard.pickUp(index)}
              onPointerDown={(press) => drag(press, index)}
            >
              <ShipIcon ship={ship} rows={shape} look="afloat" />
              <span>{titles.get(ship)}</span>
            </button>
          ))}
        </div>
        <div class="dock-actions">
          <Tool icon="shuffle" label="Shuffle" disabled={isLocked()} onClick={() => yard.shuffle()} />
          <Tool icon="clear" label="Clear" disabled={isLocked()} onClick={() => yard.clear()} />
          <Tool icon="turn" label="Turn" disabled={isLocked()} onClick={() => yard.turnHeld()} />
          <LayoutPicker room={room} rules={rules} yard={yard} disabled={isLocked()} />
          <ZoomTool size={rules.size} isZoomed={isZoomed} />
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
          <kbd>Arrows</kbd> move, <kbd>R</kbd> turns, <kbd>Enter</kbd> lifts a ship or puts it down.
        </p>
      </div>
    </div>
  );
}
