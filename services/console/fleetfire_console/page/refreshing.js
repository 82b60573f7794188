/** Keeps the page's sections up to date while it is in view, and runs the operator's actions. */

import { hasToken, Problem } from "./api.js";
import { byId } from "./dom.js";

const PAUSE_MS = 600;

const sections = [];
let onRefused = () => {};

/** `refresh` fetches and draws one section. Each has its own turn, so that a slow one holds up no other. */
export function keepFresh(refresh, pauseMs = PAUSE_MS) {
  const section = { refresh, pauseMs, timer: 0, isBusy: false, isWanted: false, trouble: "" };
  sections.push(section);
  return () => void run(section);
}

export function refreshAll() {
  for (const section of sections) void run(section);
}

export function whenRefused(callback) {
  onRefused = callback;
}

async function run(section) {
  clearTimeout(section.timer);
  section.isWanted = section.isBusy;
  if (section.isBusy || document.hidden || !hasToken()) return;
  section.isBusy = true;
  section.trouble = await troubleWith(section.refresh);
  section.isBusy = false;
  const trouble = sections.find((each) => each.trouble)?.trouble;
  if (hasToken()) showTrouble(trouble ?? "");
  section.timer = setTimeout(run, section.isWanted ? 0 : section.pauseMs, section);
}

export function showTrouble(message) {
  const shown = byId("trouble");
  if (shown.textContent !== message) shown.textContent = message;
  shown.hidden = !message;
}

async function troubleWith(work) {
  try {
    await work();
    return "";
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    if (error.status === 401) onRefused(error.message);
    return error.message;
  }
}

/** `action` returns the words for its success. The button ignores a second tap meanwhile. */
export async function act(button, action) {
  const outcome = byId("outcome");
  button.disabled = true;
  const trouble = await troubleWith(async () => {
    outcome.textContent = await action();
  });
  if (trouble) outcome.textContent = `That failed. ${trouble}`;
  outcome.className = trouble ? "alarm" : "";
  button.disabled = false;
  refreshAll();
}

document.addEventListener("visibilitychange", refreshAll);
