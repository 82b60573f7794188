import { Link } from "wouter-preact";
import { TOGETHER_PATHS } from "../games/line/setup";
import { STRATEGIES } from "../games/naval/ai/strategies";
import { isUnderWay } from "../local/saved-game";
import { savedSeats, seatPath } from "../table/saved-seat";

// A room's default lifetime.
const RESUMABLE_MS = 3600 * 1000;

export function OpenGames() {
  const online = savedSeats()
    .filter((saved) => !saved.closed && Date.now() - saved.savedAt < RESUMABLE_MS)
    .map((saved) => ({ path: seatPath(saved), name: `${saved.roomCode} as ${saved.seat}` }));
  const local = [
    ...Object.keys(STRATEGIES).map((level) => ({ path: `/single/${level}`, name: `your ${level} game` })),
    ...TOGETHER_PATHS.map((path) => ({ path, name: "your game of Line" })),
  ].filter(({ path }) => isUnderWay(path));
  const games = [...online, ...local].slice(0, 3);
  if (games.length === 0) return null;
  return (
    <nav class="open-games" aria-label="Your games">
      {games.map(({ path, name }) => (
        <Link key={path} href={path} class="button">
          Return to {name}
        </Link>
      ))}
    </nav>
  );
}
