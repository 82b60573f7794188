import { useEffect, useState } from "preact/hooks";
import type { GameProps } from "../games/game";
import { awayMs } from "../table/limits";
import { hasEnded, isRelaxed } from "../table/room";
import { meantToBeRelaxed } from "../table/seating";
import { ownAbsence } from "./clock";
import { duration } from "./durations";
import { useLateSentence } from "./pending";
import { useNow } from "./timer";

// Time to read two lines twice.
const REFUSAL_MS = 6000;
const OUTAGE =
  "The server is in trouble. Your game is kept, and you cannot run out of time meanwhile. Play goes on by itself.";
const OUTAGE_WATCHED = "The server is in trouble. The game is kept, and goes on by itself.";
const MOVES_LOST =
  "The server has gone back to an earlier copy of this game, so the last moves were lost. Play goes on from here.";

/** Trouble, floating over the game. */
export function Toast({ table, room }: GameProps) {
  const [connection, refusal] = [table.connection.value, table.refusal.value];
  useEffect(() => {
    if (!refusal) return;
    const timer = setTimeout(() => {
      table.refusal.value = null;
    }, REFUSAL_MS);
    return () => clearTimeout(timer);
  }, [refusal]);
  const [restoresRead, setRestoresRead] = useState(0);
  const late = useLateSentence(table);

  if (table.isOut.value) return <Passing sentence={table.seat ? OUTAGE : OUTAGE_WATCHED} />;
  if (connection.state === "reconnecting")
    return <CutOff table={table} room={room} cause={connection.sentence} late={late} />;
  if (table.restores.value > restoresRead) {
    return <Lasting sentence={MOVES_LOST} onRead={() => setRestoresRead(table.restores.value)} />;
  }
  if (meantToBeRelaxed.value === room.opened.roomCode && !isRelaxed(room)) {
    const sentence = `The server cannot keep this game waiting, so it is a live one: whoever is away for ${duration(awayMs(room.opened))} loses.`;
    const onRead = () => {
      meantToBeRelaxed.value = null;
    };
    return <Lasting sentence={sentence} onRead={onRead} />;
  }
  const sentence = late || refusal;
  return sentence ? <Passing sentence={sentence} /> : null;
}

/** The page cannot tell whether the server has counted it as away, and so promises nothing. */
function CutOff({ table, room, cause, late }: GameProps & { cause: string; late: string }) {
  const [now, absence] = [useNow(table), ownAbsence({ table, room })];
  const isAwaited = table.seat && isRelaxed(room) && !hasEnded(room);
  let outlook = isAwaited ? "Trying again. This game does not mind a pause." : "Trying again.";
  if (absence) {
    outlook =
      now < absence.due
        ? "Trying again. This game is live, so you can lose it by being away."
        : "That was so long ago that the game may be over. Still trying.";
  }
  return <Passing sentence={`${cause} ${outlook} ${late}`.trim()} />;
}

function Passing({ sentence }: { sentence: string }) {
  return (
    <p class="notice toast" role="alert">
      {sentence}
    </p>
  );
}

/** It stays until it is read: the player may be away from the screen. */
function Lasting({ sentence, onRead }: { sentence: string; onRead(): void }) {
  return (
    <p class="notice toast is-lasting" role="alert">
      {sentence}
      <button type="button" onClick={onRead}>
        OK
      </button>
    </p>
  );
}
