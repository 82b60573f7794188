/** The tournaments' part of the HTTP API. */

import { request } from "../net/api";
import { forgetKey, keyFor } from "../net/request-keys";
import type { CreateTournament, EntrantTicket, TournamentTicket } from "../protocol";
import { DAY_MS } from "../room/durations";
import { keepPlace, placeIn } from "./places";

export function ask<T>(
  method: string,
  path: string,
  token?: string,
  body?: object,
  key?: string,
): Promise<T> {
  const headers = {
    ...(token && { "Fleetfire-Token": token }),
    ...(key && { "Idempotency-Key": key }),
  };
  // A page that is being hidden says so with a DELETE, which must outlast it.
  const init = { method, headers, body: body && JSON.stringify(body), keepalive: method === "DELETE" };
  return request(`tournaments${path}`, init, (text) => (text ? JSON.parse(text) : null));
}

/** Its key is kept until the answer is, so a second try after a lost answer does nothing twice. */
async function postOnce<T>(
  path: string,
  token: string | undefined,
  body: object,
  wish: string,
  keep?: (answer: T) => void,
) {
  const route = `tournaments${path}`;
  const key = keyFor(route, DAY_MS, wish);
  const answer = await ask<T>("POST", path, token, body, key);
  keep?.(answer);
  forgetKey(route, key);
  return answer;
}

export function openTournament(options: CreateTournament): Promise<TournamentTicket> {
  return postOnce<TournamentTicket>("", undefined, options, JSON.stringify(options), ({ code, token }) =>
    keepPlace(code, { organiser: token }),
  );
}

export function enter(code: string, name: string, watchToken: string): Promise<EntrantTicket> {
  return postOnce<EntrantTicket>(`/${code}/entrants`, watchToken, { name }, "", ({ id, token }) =>
    keepPlace(code, { entrant: token, id }),
  );
}

/** One of the organiser's POSTs. */
export function order(code: string, path: string, body: object = {}): Promise<null> {
  return postOnce(`/${code}/${path}`, placeIn(code).organiser, body, JSON.stringify(body));
}
