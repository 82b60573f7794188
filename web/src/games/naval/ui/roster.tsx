import type { NavalRules } from "../../../protocol";
import type { SeaView } from "../logic/sea-view";
import { shipTitles } from "../logic/titles";
import { ShipIcon } from "./ship-art";

interface RosterProps {
  rules: NavalRules;
  view: SeaView;
  title: string;
  hits: number;
  ammo: number | null;
  /** The enemy's roster lies beside the player's own weapons, so it must say whose ammunition it counts. */
  isEnemy: boolean;
}

/** A fleet at a glance. A sinking may come without a name, so the count can be ahead of the pictures. */
export function Roster({ rules, view, title, hits, ammo, isEnemy }: RosterProps) {
  const titles = shipTitles(rules);
  const cells = rules.fleet.flatMap(({ shape }) => shape.join("").match(/\*/g)).length;
  return (
    <div class="roster">
      <ul aria-label={`${title}: ships`}>
        {rules.fleet.map(({ ship, shape }) => {
          const look = view.sunkNames.has(ship) ? "sunk" : "afloat";
          return (
            <li key={ship} class={`is-${look}`} title={titles.get(ship)}>
              <ShipIcon ship={ship} rows={shape} look={look} />
              <span class="sr-only">{`${titles.get(ship)}${view.afloat === null ? "" : `, ${look}`}`}</span>
            </li>
          );
        })}
      </ul>
      <p>
        <span class="count">
          {view.afloat === null ? `${hits} of ${cells} hit` : `${view.afloat} afloat`}
        </span>
        {ammo !== null &&
          (isEnemy ? <span class="enemy-ammo">enemy ammo {ammo}</span> : <b class="ammo">{ammo} ammo</b>)}
      </p>
    </div>
  );
}
