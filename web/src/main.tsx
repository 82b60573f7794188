import "./styles/base.css";
import "./styles/pages.css";
import "./styles/menu.css";
import "./styles/your-games.css";
import "./styles/forms.css";
import "./styles/room.css";
import "./styles/sharing.css";
import { render } from "preact";
import { App } from "./app";
import { install } from "./install";
import { loadConfig } from "./net/remembered";
import { forgetOldKeys } from "./net/request-keys";
import { acceptHandover } from "./table/handover";
import { finishLeaving } from "./table/online";
import { forgetOldSeats } from "./table/saved-seat";
import "./styles/sideways.css";

forgetOldSeats(Date.now());
forgetOldKeys();
acceptHandover();
// A link that is pasted into a tab which shows that very seat changes only the fragment.
addEventListener("hashchange", () => acceptHandover() && location.reload());
finishLeaving();
void install();
void loadConfig();
render(<App />, document.getElementById("app") as HTMLElement);
