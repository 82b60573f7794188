/** Keeps the app's page together with every file that it names, so that what is kept always runs. */

declare const self: ServiceWorkerGlobalScope;

export const HOME = self.registration.scope;

// Workers of other releases share it, so a change to its layout needs a new number.
const CACHE = `fleetfire.1 ${HOME}`;
// In a rollout, half of the gateways may lack a file. Eight tries then miss it once in 256 times.
const ATTEMPTS = 8;

export async function cached(address: string): Promise<Response | undefined> {
  return (await caches.open(CACHE)).match(address, { ignoreVary: true, ignoreSearch: true });
}

function isHtml(response: Response): boolean {
  return Boolean(response.headers.get("Content-Type")?.startsWith("text/html"));
}

/** Whether this is the app's page, and not that of something else on the same host. */
export async function isOurPage(response: Response): Promise<boolean> {
  if (!response.ok || !isHtml(response)) return false;
  const html = await response.clone().text();
  return html.includes('content="Fleetfire"') && html.includes(`<base href="${new URL(HOME).pathname}">`);
}

function filesIn(html: string): string[] {
  return [...html.matchAll(/ (?:src|href)="(\.\/[^"]+)"/g)].map(([, path]) => new URL(path ?? "", HOME).href);
}

export async function refresh(address: string): Promise<void> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const response = await fetch(address, { cache: attempt === 0 ? "default" : "reload" });
    // No file of ours is a page. That is a proxy's login form, which must not take the file's place.
    if (response.ok && !isHtml(response)) return (await caches.open(CACHE)).put(address, response);
  }
  throw new Error(`No gateway has ${address}.`);
}

/** Make this page the one that is kept. Rejects, and leaves the last one, unless all its files can be had. */
export function cachePage(page: Response): Promise<void> {
  // Two tabs may be given two releases at once, and neither must clear away the other's files.
  return navigator.locks.request(CACHE, async () => {
    const html = await page.clone().text();
    const htmlBefore = (await (await cached(HOME))?.text()) ?? "";
    const files = filesIn(html);
    await Promise.all(files.map(async (file) => (await cached(file)) ?? refresh(file)));
    const cache = await caches.open(CACHE);
    await cache.put(HOME, page);
    if (html === htmlBefore) return;
    // A tab that was just given the page before this one has yet to ask for its files.
    const wanted = [HOME, ...files, ...filesIn(htmlBefore)];
    for (const { url } of await cache.keys()) if (!wanted.includes(url)) await cache.delete(url);
  });
}
