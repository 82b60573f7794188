/** A request that failed. `message` is a sentence for the player; `type` is the server's name for it. */
export class Problem extends Error {
  constructor(
    readonly type: string,
    message: string,
  ) {
    super(message);
  }
}

export function unreachable(): Problem {
  return new Problem("unreachable", "The server cannot be reached. Check your connection and try again.");
}

export function loginWanted(): Problem {
  return new Problem("login", "You are no longer logged in to this site.");
}

export async function problemIn(response: Response): Promise<Problem> {
  // A proxy's error page is not JSON.
  const body = await response.json().catch(() => null);
  if (typeof body?.type === "string" && typeof body.detail === "string") {
    return new Problem(body.type, body.detail);
  }
  return new Problem("unavailable", `The server is not answering (${response.status}). Try again shortly.`);
}

export function asProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  throw error;
}
