import { useEffect, useState } from "preact/hooks";
import type { GameProps } from "../games/game";
import { opposite } from "../table/room";
import type { Table } from "../table/table";
import { useTitle } from "../widgets/page";
import { useLeave } from "./exit-button";
import { closedSentence, headline, nameIn, resultSentence } from "./wording";

/** Always says what is happening, and once it is over, what can be done next. */
export function Status({ table, room }: GameProps) {
  const { seat } = table;
  const link = table.link.value;
  const { result } = room.round;
  const isOver = Boolean(result || room.closed);
  const title = link.state === "reconnecting" ? "Reconnecting…" : headline(room, seat);
  const isYours =
    link.state === "live" && seat && room.next?.seats.includes(seat) && room.next.action !== "REPORT";
  const rival = opposite(seat ?? "host");
  const awaySince = room.players[rival]?.awaySince;
  const deadline = room.opened.turnSeconds ? room.next?.deadline : null;
  useTitle(
    room.players.guest && room.next?.action === "READY" && isYours ? `${nameIn(room, rival)} is here` : title,
  );

  const mood = isOver
    ? result?.winner && result.winner === seat
      ? "won"
      : "over"
    : isYours
      ? "yours"
      : "theirs";
  return (
    <section class={`status status-${mood}`} aria-label="Status">
      <div role="status">
        <h1>{title}</h1>
        {link.state === "reconnecting" && <p>{link.sentence}</p>}
        {isOver && <p>{epilogue({ table, room })}</p>}
      </div>
      {!isOver && deadline && <Timer table={table} moment={deadline} counts="down" />}
      {isOver && seat && <Afterwards table={table} room={room} />}
      {awaySince && !room.closed && (
        <p class="notice">
          <span role="alert">{nameIn(room, rival)} has lost the connection.</span> Away for{" "}
          <Timer table={table} moment={awaySince} counts="up" />
        </p>
      )}
      {table.refusal.value && !room.closed && (
        <p class="notice" role="alert">
          {table.refusal.value}
        </p>
      )}
    </section>
  );
}

function epilogue({ table, room }: GameProps): string {
  const { result, rematchOffers } = room.round;
  const offer = rematchOffers.find((seat) => seat !== table.seat);
  const outlook = room.closed
    ? closedSentence(room, room.closed, table.seat)
    : offer && `${nameIn(room, offer)} wants a rematch.`;
  return [result && resultSentence(room, result, table.seat), outlook].filter(Boolean).join(" ");
}

function Afterwards({ table, room }: GameProps) {
  const leave = useLeave(table);
  const hasOffered = room.round.rematchOffers.some((seat) => seat === table.seat);
  return (
    <div class="actions">
      {!room.closed && (
        <button
          type="button"
          class="primary"
          disabled={hasOffered || !table.canAct.value}
          onClick={() => table.send({ type: "REMATCH" })}
        >
          {hasOffered ? "Rematch offered" : "Rematch"}
        </button>
      )}
      <button type="button" onClick={leave}>
        Back to the menu
      </button>
    </div>
  );
}

function Timer({ table, moment, counts }: { table: Table; moment: number; counts: "up" | "down" }) {
  const [now, setNow] = useState(table.now());
  useEffect(() => {
    const ticking = setInterval(() => setNow(table.now()), 250);
    return () => clearInterval(ticking);
  }, [table]);
  const seconds = Math.max(0, Math.round((counts === "up" ? now - moment : moment - now) / 1000));
  return (
    <span class="timer" role="timer">
      {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}
    </span>
  );
}
