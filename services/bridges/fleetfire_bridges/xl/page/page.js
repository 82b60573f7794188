// Peers choose their names and ids, so text enters the page through textContent alone.

const USER = "/xl-spaceship/user";
const POLL_MS = 1000;
const GONE = "The bridge does not answer.";

const byId = (id) => document.getElementById(id);
const form = byId("challenge");
const rows = new Map();
let isLoaded = false;
let isBusy = false;

/** Only a change, or a screen reader would repeat it and a selection would be lost. */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

async function call(path, options) {
  const response = await fetch(USER + path, options).catch(() => {
    throw new Error(GONE);
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error_message);
  return reply;
}

async function act(path, body, { doing, done }) {
  if (isBusy) return;
  isBusy = true;
  write(byId("problem"), "");
  write(byId("news"), doing);
  try {
    write(byId("news"), done(await call(path, { method: "POST", body: JSON.stringify(body) })));
  } catch (error) {
    write(byId("news"), "");
    write(byId("problem"), error.message);
  }
  isBusy = false;
  await refresh();
}

const CHALLENGING = { doing: "Challenging…", done: ({ rules }) => `Accepted, with the rules ${rules}.` };
const ENGAGING = { doing: "", done: () => "The autopilot has taken over." };

function stateOf({ game, reason, autopilot }, pilot) {
  if (reason) return `${game.won === pilot ? "Won" : "Lost"}. ${reason}`;
  if (autopilot) return "The autopilot is playing.";
  return game.player_turn === pilot ? "Your turn." : "Their turn.";
}

function addRow(game) {
  const row = byId("game").content.firstElementChild.cloneNode(true);
  rows.set(game.game_id, row);
  byId(game.received ? "received" : "sent").prepend(row);
  if (isLoaded && game.received) write(byId("news"), `${game.opponent} has challenged you.`);
  return row;
}

function show(game, pilot) {
  const row = rows.get(game.game_id) ?? addRow(game);
  const [link, button] = [row.querySelector("a"), row.querySelector("button")];
  const path = `/game/${encodeURIComponent(game.game_id)}`;
  write(row.querySelector("h3"), game.opponent);
  write(row.querySelector(".terms"), `${game.address} · ${game.rules}`);
  write(row.querySelector(".state"), stateOf(game, pilot));
  write(link, game.reason ? "Replay" : game.autopilot ? "Watch" : "Play");
  write(button, game.reason ? "Rematch" : "Autopilot");
  link.href = game.link;
  for (const control of [link, button]) control.ariaLabel = `${control.textContent}: ${game.opponent}`;
  const hasNoUse = game.autopilot && !game.reason;
  if (hasNoUse && document.activeElement === button) link.focus();
  button.hidden = hasNoUse;
  button.onclick = () =>
    game.reason ? act(`${path}/rematch`, {}, CHALLENGING) : act(`${path}/auto`, {}, ENGAGING);
}

async function refresh() {
  try {
    const { user_id, full_name, address, games } = await call("/games");
    write(byId("pilot"), `Pilot: ${full_name} (${user_id}). Others challenge you at ${address}.`);
    for (const game of games.toReversed()) show(game, user_id);
    for (const [id, row] of rows) {
      if (games.some((game) => game.game_id === id)) continue;
      row.remove();
      rows.delete(id);
    }
    if (byId("problem").textContent === GONE) write(byId("problem"), "");
    isLoaded = true;
  } catch (error) {
    write(byId("problem"), error.message);
  }
}

async function poll() {
  await refresh();
  setTimeout(poll, POLL_MS);
}

for (let shots = 1; shots <= 10; shots++) form.elements.rules.add(new Option(`${shots}-shot`));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  act("/game/new", Object.fromEntries(new FormData(form)), CHALLENGING);
});
poll();
