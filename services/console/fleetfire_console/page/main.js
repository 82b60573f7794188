/** Signing in and out. Each section of the page is a module that keeps itself fresh. */

import { forgetToken, hasToken, keepToken, request } from "./api.js";
import { byId, onSubmit } from "./dom.js";
import { refreshAll, showTrouble, whenRefused } from "./refreshing.js";
import "./room.js";
import "./rooms.js";
import "./status.js";
import "./tournaments.js";

function showScreen(trouble = "") {
  byId("sign-in").hidden = hasToken();
  byId("console").hidden = byId("sign-out").hidden = !hasToken();
  showTrouble(trouble);
  refreshAll();
}

function signOut(trouble) {
  forgetToken();
  showScreen(trouble);
}

onSubmit(byId("sign-in"), async ({ token }) => {
  keepToken(token.value.trim());
  try {
    // One request first, so that a slip counts as one wrong guess.
    await request("GET", "status");
  } catch (error) {
    return signOut(error.message);
  }
  token.value = "";
  showScreen();
});

byId("sign-out").addEventListener("click", () => {
  forgetToken();
  location.reload();
});

whenRefused(signOut);
showScreen();
