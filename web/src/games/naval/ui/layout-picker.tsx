import { useEffect, useMemo } from "preact/hooks";
import { catalog, loadCatalog } from "../../../net/catalog";
import type { NavalRules } from "../../../protocol";
import type { Room } from "../../../table/room";
import { isLegalFleet } from "../logic/fleet";
import { inWords } from "../logic/titles";
import { ToolIcon } from "./tools";
import type { Placement } from "./use-placement";

interface LayoutPickerProps {
  room: Room;
  rules: NavalRules;
  placement: Placement;
  disabled: boolean;
}

/** The game's ready-made fleets, as far as they are legal under this room's rules. */
export function LayoutPicker({ room, rules, placement, disabled }: LayoutPickerProps) {
  const offered = catalog.value.find((info) => info.game === room.opened.game)?.layouts;
  const layouts = useMemo(() => offered?.filter(({ fleet }) => isLegalFleet(rules, fleet)) ?? [], [offered]);

  useEffect(() => {
    // A game inside the browser has no room code, and makes no request.
    if (room.opened.roomCode) void loadCatalog();
  }, []);

  if (layouts.length === 0) return null;
  return (
    <label class="tool">
      <select
        aria-label="Layout"
        disabled={disabled}
        value={layouts.find(({ fleet }) => fleet === placement.fleet)?.name ?? ""}
        onChange={(event) => {
          const layout = layouts.find(({ name }) => name === event.currentTarget.value);
          if (layout) placement.adopt(inWords(layout.name), layout.fleet);
        }}
      >
        <option value="" disabled>
          Your own
        </option>
        {layouts.map(({ name }) => (
          <option key={name} value={name}>
            {inWords(name)}
          </option>
        ))}
      </select>
      <ToolIcon name="layout" />
      Layout
    </label>
  );
}
