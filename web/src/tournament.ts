/** Every page of tournaments. It is a script of its own, which `widgets/later.tsx` loads when it is wanted. */

import "./styles/tournament.css";

export { NewTournamentScreen } from "./tournament/new-screen";
export { TournamentScreen } from "./tournament/screen";
