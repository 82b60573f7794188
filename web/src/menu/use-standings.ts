import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { recordLastRound } from "../history/recording";
import { fetchReplay, lookUpRoom } from "../net/api";
import { asProblem } from "../net/problem";
import { isOnline, isServerSilent } from "../net/reachability";
import { notifyOfTurn } from "../notifications";
import { parseReplay } from "../replay/file";
import { isolated, resultOf } from "../room/wording";
import { steadyNow } from "../steady-clock";
import { foldRoom } from "../table/room";
import { type SavedSeat, savedSeats, seatPath, updateSeat } from "../table/saved-seat";
import { isVisible } from "../visibility";
import { usePolling } from "../widgets/use-polling";
import { resultStanding, type Standing, standingOf } from "./standing";

// A live game can be lost within a minute. A relaxed one is read from the store for each look.
const LIVE_POLL_MS = 5000;
const POLL_MS = 30_000;

const CHECKING: Standing = { kind: "unknown", state: "Checking…" };
const UNKNOWN: Standing = { kind: "unknown", state: "Cannot tell", note: "without the server" };

/** By token. They cannot change, and asking about a closed room counts against the address's limit. */
const lastResults = new Map<string, Standing>();
const recordedRounds = new Set<string>();

/** Null if the room has closed, and left no result to read. */
async function lookUp(saved: SavedSeat): Promise<Standing | null> {
  try {
    const last = lastResults.get(saved.token);
    if (last) return last;
    const info = await lookUpRoom(saved.roomCode, saved.token);
    const round = `${saved.token} ${info.round}`;
    if (info.result && saved.rematch !== info.round && !recordedRounds.has(round)) {
      recordedRounds.add(round);
      readAndRecord(saved).catch(() => recordedRounds.delete(round));
    }
    return standingOf(saved, info, steadyNow());
  } catch (error) {
    return asProblem(error).type === "no-such-room" ? lookUpClosed(saved) : UNKNOWN;
  }
}

/** The server may drop the replay before the player opens the result, so it goes into the history now. */
async function readAndRecord({ roomCode, token, seat, secret }: SavedSeat) {
  const replay = parseReplay(await fetchReplay(roomCode, token));
  recordLastRound(replay, seat, secret);
  return replay;
}

async function lookUpClosed(saved: SavedSeat): Promise<Standing | null> {
  const replay = await readAndRecord(saved).catch(asProblem);
  if (!Array.isArray(replay)) return ["no-such-room", "bad-token"].includes(replay.type) ? null : UNKNOWN;
  const room = replay.reduce(foldRoom, null);
  const result = room && resultOf(room);
  if (!result) return null;
  const standing = resultStanding(result.winner, saved.seat);
  lastResults.set(saved.token, standing);
  return standing;
}

const openSeats = () => savedSeats().filter(({ closed }) => !closed);

/** The seats on the server that are still of interest, and what the server says of each. */
export function useStandings(): { saved: SavedSeat; standing: Standing }[] {
  const standings = useSignal<Record<string, Standing>>({});
  // The number of the newest question about each seat, and its last answer, which outlasts a "Checking…".
  const asked = useMemo(() => new Map<string, number>(), []);
  const known = useMemo(() => new Map<string, Standing["kind"]>(), []);

  async function refresh(saved: SavedSeat) {
    const path = seatPath(saved);
    const question = (asked.get(path) ?? 0) + 1;
    asked.set(path, question);
    const standing = isOnline.value ? await lookUp(saved) : UNKNOWN;
    if (asked.get(path) !== question) return;
    if (!standing) updateSeat(saved, { closed: true });
    else if (standing.kind !== "unknown") {
      const isNews = standing.kind === "yours" && known.get(path) === "theirs";
      if (isNews) notifyOfTurn(path, isolated(standing.opponent ?? ""));
      known.set(path, standing.kind);
    }
    standings.value = { ...standings.value, [path]: standing ?? UNKNOWN };
  }

  // A phone may have slept for days, and what was true then must not show while the answers are on their way.
  useMemo(() => {
    if (isVisible.value) standings.value = {};
  }, [isVisible.value]);
  const isLive = Object.values(standings.value).some((standing) => standing.isLive);
  usePolling(() => openSeats().forEach(refresh), isLive ? LIVE_POLL_MS : POLL_MS);

  const isCutOff = !isOnline.value || isServerSilent.value;
  return openSeats().map((saved) => ({
    saved,
    standing: standings.value[seatPath(saved)] ?? (isCutOff ? UNKNOWN : CHECKING),
  }));
}
