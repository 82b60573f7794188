import { useSignal } from "@preact/signals";
import type { NavalRules } from "../../../protocol";
import { Choice, range, Switch } from "../../../widgets/choice";
import { boardOf, type Cell } from "../../board";
import type { RulesFormProps } from "../../game";

const SIDES = range(5, 26);
const USUAL_GUSTS = 8;

/** The fields for the sea's rows and columns. Islands that a smaller sea has no room for go. */
export function SizeFields({ rules, change }: RulesFormProps<NavalRules>) {
  function resize(size: number, columns: number | null) {
    const islands = rules.islands?.filter((cell) => boardOf({ size, columns }).has(cell));
    change({ size, columns, islands: islands?.length ? islands : null });
  }
  const columns = rules.columns ?? null;
  return (
    <>
      <Choice
        label="Sea"
        value={rules.size}
        options={SIDES.map((rows) => [rows, `${rows}×${columns ?? rows}`])}
        onChoose={(rows) => resize(rows, columns)}
      />
      <Choice<number | null>
        label="Columns"
        value={columns}
        options={[[null, "Same as rows"], ...SIDES.map((count) => [count, `${count}`] as const)]}
        onChoose={(count) => resize(rules.size, count)}
      />
    </>
  );
}

export function WindFields({ rules: { wind }, change }: RulesFormProps<NavalRules>) {
  return (
    <>
      <Choice<number | null>
        label="Wind"
        value={wind?.every ?? null}
        options={[
          [null, "None"],
          ...range(1, 20).map((turns) => [turns, turns > 1 ? `Every ${turns} turns` : "Every turn"] as const),
        ]}
        onChoose={(every) => change({ wind: every ? { every, gusts: wind?.gusts ?? USUAL_GUSTS } : null })}
      />
      {wind && (
        <Choice
          label="Gusts"
          value={wind.gusts}
          options={range(1, 30).map((gusts) => [gusts, `${gusts}`])}
          onChoose={(gusts) => change({ wind: { every: wind.every, gusts } })}
        />
      )}
    </>
  );
}

export function ShoreFields({ rules, change }: RulesFormProps<NavalRules>) {
  const board = boardOf(rules);
  const isOpen = useSignal(false);

  function toggle(toggled: Cell) {
    const islands = board.cells.filter((cell) => board.islands.has(cell) !== (cell === toggled));
    change({ islands: islands.length > 0 ? islands : null });
  }

  return (
    <>
      <Switch
        label="Joined edges"
        meaning="What leaves the sea on one side comes back on the other."
        isOn={board.wraps}
        onChoose={(wrap) => change({ wrap: wrap || null })}
      />
      <button
        type="button"
        aria-expanded={isOpen.value}
        onClick={() => {
          isOpen.value = !isOpen.value;
        }}
      >
        {`Islands: ${board.islands.size || "none"}`}
      </button>
      {isOpen.value && (
        <div class="fields">
          <fieldset class="shape-canvas island-canvas">
            <legend>Choose the cells that are islands</legend>
            {board.grid.map((cells) => (
              <div key={cells[0]}>
                {cells.map((cell) => (
                  <button
                    key={cell}
                    type="button"
                    translate={false}
                    aria-pressed={board.islands.has(cell)}
                    onClick={() => toggle(cell)}
                  >
                    {cell}
                  </button>
                ))}
              </div>
            ))}
          </fieldset>
        </div>
      )}
    </>
  );
}
