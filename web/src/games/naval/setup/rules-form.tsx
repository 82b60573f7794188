import type { NavalRules } from "../../../protocol";
import { Amount, Choice, FirstChoice, range, Switch } from "../../../widgets/choice";
import { boardOf } from "../../board";
import type { RulesFormProps } from "../../game";
import { FleetForm } from "./fleet-form";
import { ShoreFields, SizeFields, WindFields } from "./sea-form";

export function RulesForm({ rules, change }: RulesFormProps<NavalRules>) {
  const { prices } = rules;
  // No rule may depend on sinkings that are not announced.
  const isSilent = rules.announce === "hit";
  const needsSinkings = rules.again === "sunk" || typeof rules.salvo === "string";
  return (
    <>
      <div class="fields">
        <SizeFields rules={rules} change={change} />
        <FirstChoice value={rules.first} onChoose={(first) => change({ first })} />
        <Choice<NavalRules["salvo"]>
          label="Shots a turn"
          value={rules.salvo}
          options={[
            ...range(1, 10).map((shots) => [shots, `${shots}`] as const),
            ["enemy_ships", "Their ships", isSilent],
            ["own_ships", "Your ships", isSilent],
            ["desperation", "1 + ships lost", isSilent],
          ]}
          onChoose={(salvo) => change({ salvo })}
        />
        <Choice<NavalRules["again"]>
          label="Shoot again"
          value={rules.again}
          options={[
            ["never", "Never"],
            ["hit", "After a hit"],
            ["sunk", "After a sinking", isSilent],
          ]}
          onChoose={(again) => change({ again })}
        />
        <Choice<NavalRules["announce"]>
          label="A sinking is told"
          value={rules.announce}
          options={[
            ["ship", "With its name"],
            ["sunk", "Without name"],
            ["hit", "Not at all", needsSinkings],
          ]}
          onChoose={(announce) => change({ announce })}
        />
        <WindFields rules={rules} change={change} />
        <Amount
          label="Ammunition"
          value={rules.ammo}
          most={10_000}
          blank="Unlimited"
          onChoose={(ammo) => change({ ammo })}
        />
        {rules.ammo &&
          prices &&
          (["bomb", "incendiary"] as const).map((weapon) => (
            <Amount
              key={weapon}
              label={weapon === "bomb" ? "A bomb costs" : "An incendiary costs"}
              value={prices[weapon]}
              most={100}
              onChoose={(price) => change({ prices: { ...prices, [weapon]: price } })}
            />
          ))}
      </div>
      <Switch
        label="Ships may touch"
        meaning="Otherwise they keep a cell apart, even at corners."
        isOn={rules.touching}
        onChoose={(touching) => change({ touching })}
      />
      <ShoreFields rules={rules} change={change} />
      <FleetForm fleet={rules.fleet} board={boardOf(rules)} onChange={(fleet) => change({ fleet })} />
    </>
  );
}
