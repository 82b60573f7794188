import { effect, signal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { NavalRules } from "../../../protocol";
import type { GameProps } from "../../game";
import { cellAt, type Point } from "../logic/cells";
import { commitment, isPlaced, shipTitle } from "../logic/fleet";
import { secretFor } from "../logic/secret";
import { Board, type Input } from "./board";
import { followDrag } from "./drag";
import { ShipIcon, ShipOnSea } from "./ship-art";
import { freshSecret, Shipyard } from "./shipyard";

export function PlacementScreen({ table, room, rules }: GameProps & { rules: NavalRules }) {
  const [draft, yard] = useMemo(() => {
    const draft = signal(secretFor(room, table.secret.peek()) ?? freshSecret(rules, room.round.number));
    return [draft, new Shipyard(rules, draft)] as const;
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
      const isTyping = event.target instanceof HTMLInputElement;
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
    if (yard.hand.value) yard.putDown(at);
    else if (index >= 0 && input === "keys") yard.pickUp(index, at);
    else if (index >= 0) yard.turn(at);
    if (input === "touch") point(null);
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
  return (
    <div class="placement">
      <Board
        size={rules.size}
        label="Your fleet"
        gridRef={grid}
        describe={(cell) => shipTitle(fleet[yard.indexAt(cell)]?.ship ?? "") || "water"}
        cellClass={(cell) => (yard.indexAt(cell) >= 0 ? "is-draggable" : undefined)}
        onAct={act}
        onPoint={point}
        onPress={(at, press) => drag(press, yard.indexAt(cellAt(at)), at)}
      >
        {fleet.map((ship, index) => (
          <ShipOnSea key={ship.ship} {...ship} look={index === held ? "lifted" : "afloat"} />
        ))}
        {preview && <ShipOnSea {...preview} look={preview.isLegal ? "legal" : "illegal"} />}
      </Board>
      <div class="dock">
        <p class="hint" aria-live="polite">
          {yard.message.value || "Drag a ship to move it, tap to turn it."}
        </p>
        <div class="ship-cards">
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
              <span>{shipTitle(ship)}</span>
            </button>
          ))}
        </div>
        <div class="dock-actions">
          <button type="button" disabled={isLocked()} onClick={() => yard.shuffle()}>
            Shuffle
          </button>
          <button type="button" disabled={isLocked()} onClick={() => yard.clear()}>
            Clear
          </button>
          <button type="button" disabled={isLocked()} onClick={() => yard.turnHeld()}>
            Turn
          </button>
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
