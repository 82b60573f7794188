/**
 * The service worker. It knows of no release: each visit gets the server's page if all its files can be had
 * in time, and otherwise the last page for which they could. A page that is open is never disturbed.
 */

import { cached, cachePage, HOME, isOurPage, refresh } from "./app-cache";

declare const self: ServiceWorkerGlobalScope;

// How long a poor connection may hold up an app that is already here.
const PAGE_TIMEOUT_MS = 2500;

async function cacheHome(): Promise<void> {
  const page = await fetch(HOME);
  if (await isOurPage(page)) await cachePage(page);
}

async function newest(request: Request): Promise<Response> {
  const response = await fetch(request);
  if (response.status >= 500) return (await cached(HOME)) ?? response;
  if (!(await isOurPage(response))) return response;
  return cachePage(response.clone()).then(
    () => response,
    async () => (await cached(HOME)) ?? response,
  );
}

async function page(event: FetchEvent): Promise<Response> {
  const fresh = newest(event.request);
  // Even if it comes too late for this visit, it is kept for the next.
  event.waitUntil(fresh.catch(() => {}));
  const timeout = new Promise<null>((resolve) => setTimeout(resolve, PAGE_TIMEOUT_MS, null));
  const inTime = await Promise.race([fresh, timeout]).catch(() => null);
  return inTime ?? (await cached(HOME).catch(() => null)) ?? fresh;
}

async function file(event: FetchEvent, path: string): Promise<Response> {
  const stored = await cached(event.request.url).catch(() => null);
  // Only what is under assets/ has its hash in its name. The rest may have changed.
  if (stored && !path.startsWith("assets/")) event.waitUntil(refresh(HOME + path).catch(() => {}));
  return stored ?? fetch(event.request);
}

self.addEventListener("install", (event) => {
  // If this fails, the next visit tries again.
  event.waitUntil(Promise.allSettled([cacheHome(), self.skipWaiting()]));
});

// A notification's tag is the path of its game, which a page of the app is showing or listing.
self.addEventListener("notificationclick", (event) => {
  const game = HOME + event.notification.tag.slice(1);
  event.notification.close();
  event.waitUntil(
    self.clients.matchAll({ type: "window", includeUncontrolled: true }).then((pages) => {
      const page = pages.find(({ url }) => url === game) ?? pages.find(({ url }) => url === HOME);
      return page?.focus() ?? self.clients.openWindow(game);
    }),
  );
});

self.addEventListener("fetch", (event) => {
  const { url, method, mode } = event.request;
  if (method !== "GET" || !url.startsWith(HOME)) return;
  const path = url.slice(HOME.length).replace(/[?#].*/, "");
  if (path.startsWith("api/")) return;
  event.respondWith(mode === "navigate" ? page(event) : file(event, path));
});
