import { playerName } from "../room/wording";
import { type Room, SEATS } from "../table/room";
import { Panel } from "../widgets/panel";
import type { Lessons } from "./use-lessons";

interface SummaryProps {
  room: Room;
  lessons: Lessons;
  /** To the position after that many moves. */
  onGo(moves: number): void;
  onClose(): void;
}

/** How each seat played, with a way to its costliest moves. */
export function SummaryPanel({ room, lessons: { all, summaryOf }, onGo, onClose }: SummaryProps) {
  return (
    <Panel title="The coach's summary" onClose={onClose}>
      {!summaryOf && <p>{`Thinking: ${all.length} moves so far.`}</p>}
      {summaryOf &&
        SEATS.map((seat) => {
          const { words, moments } = summaryOf(seat);
          return (
            <section key={seat} class="coach-summary" aria-label={playerName(room, seat)}>
              <h3>
                <bdi>{playerName(room, seat)}</bdi>
              </h3>
              {words.map((sentence) => (
                <p key={sentence}>{sentence}</p>
              ))}
              {moments.map(({ after, label }) => (
                <button key={after} type="submit" onClick={() => onGo(after)}>
                  {`Move ${after + 1}. ${label}`}
                </button>
              ))}
            </section>
          );
        })}
    </Panel>
  );
}
