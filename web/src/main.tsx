import "./live-text";
import "./styles/base.css";
import "./styles/pages.css";
import "./styles/menu.css";
import "./styles/your-games.css";
import "./styles/forms.css";
import "./styles/room.css";
import "./styles/sharing.css";
import { render } from "preact";
import { App } from "./app";
import { catchLostFocus } from "./focus";
import { install } from "./install";
import { probeServer } from "./net/api";
import { loadConfig } from "./net/remembered";
import { forgetOldKeys } from "./net/request-keys";
import { dropSecondPresses } from "./stray-presses";
import { acceptHandover } from "./table/handover";
import { finishLeaving } from "./table/online";
import { forgetOldSeats } from "./table/saved-seat";
import "./styles/sideways.css";
import "./styles/contrast.css";

function start(root: HTMLElement): void {
  forgetOldSeats(Date.now());
  forgetOldKeys();
  acceptHandover();
  // A link that is pasted into a tab which shows that very seat changes only the fragment.
  addEventListener("hashchange", () => acceptHandover() && location.reload());
  finishLeaving();
  dropSecondPresses();
  void install();
  void loadConfig();
  addEventListener("offline", probeServer);
  catchLostFocus(root);
  render(<App />, root);
}

// public/browser-check.js takes it away from a browser that is too old.
const root = document.getElementById("app");
if (root) start(root);
