import { useState } from "preact/hooks";
import { Choice, Switch } from "../widgets/choice";
import { Panel } from "../widgets/panel";
import {
  changeRules,
  faultOf,
  type Offer,
  optionsFor,
  type PLAIN_ROOM,
  resetChoices,
  roomOptions,
  rulesOf,
} from "./choices";

export const CLOCKS = [10, 20, 30, 60, 120, 300, 600];

export function clockLabel(seconds: number): string {
  return seconds > 60 ? `${seconds / 60} minutes` : `${seconds} seconds`;
}

export function RulesPanel({ offer, onClose }: { offer: Offer; onClose(): void }) {
  // Typed fields keep their own text, so a reset has to replace them.
  const [resets, setResets] = useState(0);
  const options = roomOptions.value;
  const choose = (fields: Partial<typeof PLAIN_ROOM>) => {
    roomOptions.value = { ...options, ...fields };
  };
  const reset = () => {
    resetChoices(offer);
    setResets(resets + 1);
  };
  return (
    <Panel
      title={`${offer.title}: rules and clock`}
      fault={faultOf(offer)}
      onClose={onClose}
      extra={
        <button type="button" onClick={reset}>
          Reset
        </button>
      }
    >
      <Choice<number | null>
        label="Clock"
        value={options.turnSeconds}
        options={[
          [null, "No clock: the game waits"],
          ...CLOCKS.map((seconds) => [seconds, `${clockLabel(seconds)} a turn`] as const),
        ]}
        onChoose={(turnSeconds) => choose({ turnSeconds })}
      />
      {offer.setup.hasSecrets && (
        <Switch
          label="Verified"
          meaning="Fleets are shown at the end and every answer is checked, so a liar cannot win."
          isOn={options.verified}
          onChoose={(verified) => choose({ verified })}
        />
      )}
      <Switch
        label="Watchable"
        meaning={`Anyone with the room's code can watch.${optionsFor(offer).verified ? " They see both fleets at the end." : ""}`}
        isOn={options.watchable}
        onChoose={(watchable) => choose({ watchable })}
      />
      <hr />
      <offer.setup.RulesForm
        key={resets}
        rules={rulesOf(offer)}
        change={(fields) => changeRules(offer, fields)}
      />
    </Panel>
  );
}
