const CODE = /^[A-HJ-NP-Z2-9]{6}$/;
const CODE_IN_LINK = /\/(?:join|room|watch|replay|t)\/([a-z0-9]{6})(?![a-z0-9])/i;

/** The code in what a player typed or pasted: a bare code, a link, or a message that holds a link. */
export function findRoomCode(typed: string): string | null {
  const code = (CODE_IN_LINK.exec(typed)?.[1] ?? typed.replace(/[\s-]/g, "")).toUpperCase();
  return CODE.test(code) ? code : null;
}
