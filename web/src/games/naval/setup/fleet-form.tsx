import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Ship } from "../../../protocol/generated";
import { Choice, range } from "../../../widgets/choice";
import { TypedField } from "../../../widgets/typed-field";
import { type Board, cellAt } from "../../board";
import { inWords } from "../logic/titles";
import { LONGEST_SHIP_NAME, readShipName } from "./faults";
import { Outline } from "./outline";
import { isPlainRow } from "./wording";

const MAX_SHIPS = 20;
// As many cells as a thumb can tell apart across a phone.
const CANVAS = 6;

interface FleetFormProps {
  fleet: Ship[];
  board: Board;
  onChange(fleet: Ship[]): void;
}

export function FleetForm({ fleet, board, onChange }: FleetFormProps) {
  const opened = useSignal<number | null>(null);
  const adder = useRef<HTMLButtonElement>(null);

  function add() {
    const names = range(1, MAX_SHIPS).map((number) => `SHIP_${number}`);
    const isFree = (name: string) => fleet.every(({ ship }) => ship !== name);
    const ship = [...names.slice(fleet.length), ...names].find(isFree);
    if (!ship || fleet.length >= MAX_SHIPS) return;
    onChange([...fleet, { ship, shape: ["***"] }]);
    opened.value = fleet.length;
  }

  function remove(index: number) {
    opened.value = null;
    adder.current?.focus();
    onChange(fleet.toSpliced(index, 1));
  }

  return (
    <fieldset class="fleet-form">
      <legend>Each fleet</legend>
      {fleet.map((ship, index) => (
        <div key={index} class="fleet-form-ship">
          <button
            type="button"
            class="quiet"
            aria-expanded={opened.value === index}
            onClick={() => {
              opened.value = opened.value === index ? null : index;
            }}
          >
            <span>{inWords(ship.ship)}</span>
            <Outline shape={ship.shape} />
          </button>
          <button
            type="button"
            class="quiet"
            aria-label={`Remove ${inWords(ship.ship)}`}
            disabled={fleet.length === 1}
            onClick={() => remove(index)}
          >
            ×
          </button>
          {opened.value === index && (
            <ShipForm
              ship={ship}
              board={board}
              onChange={(changed) => onChange(fleet.with(index, changed))}
            />
          )}
        </div>
      ))}
      <button ref={adder} type="button" aria-disabled={fleet.length >= MAX_SHIPS} onClick={add}>
        {fleet.length < MAX_SHIPS ? "Add a ship" : `${MAX_SHIPS} ships is the most`}
      </button>
    </fieldset>
  );
}

function ShipForm({ ship, board, onChange }: { ship: Ship; board: Board; onChange(ship: Ship): void }) {
  const { shape } = ship;
  const rows = range(0, Math.max(CANVAS - 1, shape.length) - 1);
  const columns = range(0, Math.max(CANVAS, ...shape.map((row) => row.length)) - 1);
  const isSet = (row: number, column: number) => shape[row]?.[column] === "*";

  function toggle(atRow: number, atColumn: number) {
    const mark = (row: number, column: number) =>
      isSet(row, column) !== (row === atRow && column === atColumn) ? "*" : ".";
    const drawn = rows.map((row) => columns.map((column) => mark(row, column)).join(""));
    const width = Math.max(...drawn.map((row) => row.lastIndexOf("*") + 1));
    const height = drawn.findLastIndex((row) => row.includes("*")) + 1;
    if (width > 0) onChange({ ...ship, shape: drawn.slice(0, height).map((row) => row.slice(0, width)) });
  }

  return (
    <div class="fields">
      <TypedField
        label="Name"
        value={ship.ship}
        input={{ maxLength: LONGEST_SHIP_NAME, defaultValue: inWords(ship.ship) }}
        read={(field) => readShipName(field.value)}
        onChoose={(name) => onChange({ ...ship, ship: name })}
      />
      <Choice
        label="Length"
        value={isPlainRow(shape) ? (shape[0]?.length ?? 0) : 0}
        options={[
          [0, "Own shape", true],
          ...range(1, Math.max(board.rows, board.columns)).map((length) => [length, `${length}`] as const),
        ]}
        onChoose={(length) => onChange({ ...ship, shape: ["*".repeat(length)] })}
      />
      <fieldset class="shape-canvas">
        <legend>Or draw its shape</legend>
        {rows.map((row) => (
          <div key={row}>
            {columns.map((column) => (
              <button
                key={column}
                type="button"
                aria-label={cellAt({ row, column })}
                aria-pressed={isSet(row, column)}
                onClick={() => toggle(row, column)}
              />
            ))}
          </div>
        ))}
      </fieldset>
    </div>
  );
}
