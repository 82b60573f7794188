import { useSignal } from "@preact/signals";
import type { NavalRules } from "../../../protocol";
import { nameIn } from "../../../room/wording";
import { opposite } from "../../../table/room";
import type { GameProps } from "../../game";
import type { Battle } from "../logic/battle";
import { type Cell, cellAt, type Point } from "../logic/cells";
import { committedSecret } from "../logic/secret";
import type { Input } from "./board";
import { Waters } from "./waters";

export function BattleScreen({
  table,
  room,
  rules,
  battle,
}: GameProps & { rules: NavalRules; battle: Battle }) {
  const aimed = useSignal<Cell[]>([]);
  const hint = useSignal("");
  const near = table.seat ?? "host";
  const far = opposite(near);
  const target = battle[far];
  const fleet = table.seat ? committedSecret(room, battle[near], table.secret.value)?.fleet : undefined;
  const isOver = Boolean(room.round.result || room.closed);
  const shotsAllowed = () => (table.turn.value?.action === "FIRE" ? (table.turn.value.shots ?? 1) : 0);

  async function fire() {
    if (shotsAllowed() === 0 || aimed.value.length === 0) return;
    await table.send({ type: "FIRE", cells: aimed.value });
    aimed.value = [];
  }

  function aim(at: Point, input: Input) {
    const cell = cellAt(at);
    const shots = shotsAllowed();
    hint.value = "";
    if (target.strikes.has(cell)) hint.value = `You have already fired at ${cell}.`;
    else if (shots > 1) {
      const others = aimed.value.filter((other) => other !== cell);
      aimed.value = others.length < aimed.value.length ? others : [...others, cell].slice(-shots);
    } else if (shots === 1) {
      // A finger can slip, so its first tap only aims.
      const isSure = input !== "touch" || aimed.value.includes(cell);
      aimed.value = [cell];
      if (isSure) void fire();
    }
  }

  const shots = shotsAllowed();
  const count = aimed.value.length;
  return (
    <div class="battle">
      {table.seat && !fleet && !isOver && (
        <p class="notice" role="alert">
          This browser no longer has your fleet, so it cannot answer shots. Go back to the tab where you
          placed it, or resign.
        </p>
      )}
      <Waters
        rules={rules}
        sea={target}
        title={table.seat ? "Enemy waters" : `${nameIn(room, far)}'s fleet`}
        side="far"
        aimed={aimed.value}
        isTarget={shots > 0}
        isOver={isOver}
        onAct={table.seat && !isOver ? aim : undefined}
      />
      <Waters
        rules={rules}
        sea={battle[near]}
        title={table.seat ? "Your fleet" : `${nameIn(room, near)}'s fleet`}
        side="near"
        fleet={fleet}
        isOver={isOver}
      />
      {table.seat && !isOver && (
        <div class={`trigger ${rules.salvo === 1 && count === 0 ? "is-idle" : ""}`}>
          <p class="hint" aria-live="polite">
            {hint.value}
          </p>
          <button type="button" class="primary" disabled={shots === 0 || count === 0} onClick={fire}>
            {shots > 1
              ? `Fire ${count} of ${shots}`
              : count > 0
                ? `Fire at ${aimed.value[0]}`
                : "Tap a cell to aim"}
          </button>
        </div>
      )}
    </div>
  );
}
