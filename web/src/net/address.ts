/** Every address derives from <base>, which the gateway sets to wherever the app is mounted. */

export function appUrl(path: string): URL {
  // A link may hold a proxy's password, which `fetch` refuses and an invitation must not pass on.
  return Object.assign(new URL(path, document.baseURI), { username: "", password: "" });
}

export function socketUrl(roomCode: string): string {
  return appUrl(`ws/v2/rooms/${roomCode}`).href.replace(/^http/, "ws");
}

/** Whether only this computer can open the address. */
export function isLoopback(address: string): boolean {
  const host = new URL(address).hostname;
  return /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(host);
}

interface Advertised {
  publicUrl?: string | null;
  lanUrl?: string | null;
}

/** The link that has the best chance of opening on a friend's device. */
export function publicLink(path: string, server: Advertised, page: string): string {
  const base = server.publicUrl ?? (isLoopback(page) ? server.lanUrl : null) ?? page;
  return `${base.replace(/\/+$/, "")}/${path}`;
}
