import { useMemo } from "preact/hooks";
import type { NavalRules, Rules } from "../../protocol";
import { hasEnded, opposite } from "../../table/room";
import type { Game, ScreenProps } from "../game";
import { isHonest } from "./logic/audit";
import { foldBattle, tally } from "./logic/battle";
import { automaticMove, committedSecret, secretInUse } from "./logic/secret";
import { Outline } from "./setup/outline";
import { summary } from "./setup/wording";
import { BattleScreen } from "./ui/battle-screen";
import { PlacementScreen } from "./ui/placement-screen";
import "./ui/board.css";
import "./ui/art.css";
import "./ui/controls.css";
import "./ui/placement.css";
import "./ui/battle.css";

// The registry hands this game naval rules only.
const asNaval = (rules: Rules) => rules as NavalRules;

function Screen({ table, room, lesson }: ScreenProps) {
  const rules = asNaval(room.opened.rules);
  const battle = useMemo(() => foldBattle(room.round.events), [room.round.events]);
  if (table.seat && hasEnded(room) && !(battle.host.ready && battle.guest.ready)) return null;
  if (table.seat && !battle[table.seat].ready) {
    return <PlacementScreen key={room.round.number} table={table} room={room} rules={rules} />;
  }
  return (
    <BattleScreen
      key={room.round.number}
      table={table}
      room={room}
      rules={rules}
      battle={battle}
      lesson={lesson}
    />
  );
}

export const naval: Game = {
  describe: (rules) => (
    <>
      {summary(asNaval(rules))}
      <span class="fleet-outlines">
        {asNaval(rules).fleet.map(({ ship, shape }) => (
          <Outline key={ship} shape={shape} cell={8} />
        ))}
      </span>
    </>
  ),
  automaticMove: (room, seat, secret) => automaticMove(asNaval(room.opened.rules), room, seat, secret),
  secretInUse,
  audit: (room, seat) => isHonest(asNaval(room.opened.rules), foldBattle(room.round.events)[seat]),
  shotsOf: (room, seat) => tally(foldBattle(room.round.events)[opposite(seat)]),
  secretOf: (room, seat, saved) => committedSecret(room, foldBattle(room.round.events)[seat], saved),
  Screen,
};
