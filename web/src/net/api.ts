import { FEATURES } from "../games/known-rules";
import type { CreateRoom, FindMatch, RoomInfo, Ticket } from "../protocol";
import { appUrl } from "./address";
import { config } from "./config";
import { asProblem, loginWanted, problemIn, unreachable } from "./problem";
import { isServerSilent, needsLogin } from "./reachability";

// By the end of these, the server has noticed for itself that the player is gone.
const WITHDRAWALS = 8;
const WITHDRAWAL_PAUSE_MS = 2000;

const pause = (ms: number) => new Promise((resume) => setTimeout(resume, ms));

/** A gateway never redirects, and its own refusals are `problem+json`. */
function asksForLogin({ type, status, headers }: Response): boolean {
  const isRefusal = [401, 403].includes(status) && !headers.get("Content-Type")?.includes("problem+json");
  return isRefusal || type === "opaqueredirect";
}

export async function request<T>(path: string, init: RequestInit, parse: (body: string) => T): Promise<T> {
  const signal = AbortSignal.timeout(config.value.httpTimeoutSeconds * 1000);
  const headers = { ...init.headers, "Fleetfire-Features": FEATURES.join(", ") };
  let response: Response;
  try {
    response = await fetch(appUrl(`api/v2/${path}`), { ...init, headers, signal, redirect: "manual" });
    needsLogin.value = asksForLogin(response);
    if (response.ok) {
      const answer = parse(await response.text());
      isServerSilent.value = false;
      return answer;
    }
  } catch {
    isServerSilent.value = true;
    throw unreachable();
  }
  if (needsLogin.value) {
    isServerSilent.value = true;
    throw loginWanted();
  }
  // A gateway's own errors are JSON. Any other is a proxy's, with nothing behind it.
  isServerSilent.value = response.status >= 500 && !response.headers.get("Content-Type")?.includes("json");
  throw await problemIn(response);
}

export function get<T>(path: string): Promise<T> {
  return request(path, {}, JSON.parse);
}

function post<T>(path: string, body: object, key: string): Promise<T> {
  const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
  return request(path, { method: "POST", headers, body: JSON.stringify(body) }, JSON.parse);
}

/** Brings `isServerSilent` up to date. */
export function probeServer(): void {
  get("config").catch(asProblem);
}

export function openRoom(options: CreateRoom, key: string): Promise<Ticket> {
  return post("rooms", options, key);
}

/** Not in `Authorization`, where it would displace the browser's password for a proxy. */
function bearing(token: string | null): RequestInit {
  return token ? { headers: { "Fleetfire-Token": token } } : {};
}

/** With a seat's token, it also tells how the game stands. */
export function lookUpRoom(roomCode: string, token: string | null = null): Promise<RoomInfo> {
  return request(`rooms/${roomCode}`, bearing(token), JSON.parse);
}

export async function takeSeat(roomCode: string, name: string | undefined, key: string): Promise<Ticket> {
  for (let retries = config.value.joinRetryCount; ; retries--) {
    try {
      return await post(`rooms/${roomCode}/seats`, { name }, key);
    } catch (error) {
      // A v1 host opens its room first and connects a moment later.
      if (asProblem(error).type !== "no-host-yet" || retries <= 0) throw error;
      await pause(config.value.joinRetryDelayMs);
    }
  }
}

export function findMatch(wish: FindMatch, key: string): Promise<Ticket> {
  return post("matches", wish, key);
}

/** It never fails, and outlasts the screen that asked. A gateway of 0.1 refuses it. */
export async function withdrawFromMatch(key: string): Promise<void> {
  const init = { method: "DELETE", headers: { "Idempotency-Key": key }, keepalive: true };
  for (let tries = WITHDRAWALS; tries > 0; tries--) {
    const problem = await request("matches", init, () => null).catch(asProblem);
    if (problem?.type !== "unreachable" && problem?.type !== "unavailable") return;
    await pause(WITHDRAWAL_PAUSE_MS);
  }
}

/** The replay as the server wrote it. Only a watchable room's needs no token. */
export function fetchReplay(roomCode: string, token: string | null): Promise<string> {
  const ask = (init: RequestInit) => request(`rooms/${roomCode}/replay`, init, (body) => body);
  return ask(bearing(token)).catch((error) => {
    if (!token || asProblem(error).type !== "bad-token") throw error;
    // A gateway of 0.1 looks for it nowhere else.
    return ask({ headers: { Authorization: `Bearer ${token}` } });
  });
}
