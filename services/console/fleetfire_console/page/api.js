/** Requests to the console. The token lasts as long as the tab, and is never in a cookie or an address. */

const TOKEN = "fleetfire-admin-token";
// Longer than the console takes to give up on a replica.
const TIMEOUT_MS = 20_000;

export class Problem extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;
export const keepToken = (token) => sessionStorage.setItem(TOKEN, token);
export const forgetToken = () => sessionStorage.removeItem(TOKEN);

export async function request(method, path, body) {
  const token = sessionStorage.getItem(TOKEN);
  // No header could carry it.
  if (!/^[!-~]+$/.test(token)) throw new Problem(401, "That is not the admin token.");
  let response;
  let answer;
  try {
    response = await fetch(`api/${path}`, {
      method,
      headers: { Authorization: `Bearer ${token}` },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    throw new Problem(0, "The console does not answer, so what is shown may be old.");
  }
  if (!response.ok) throw new Problem(response.status, answer.detail);
  return answer;
}
