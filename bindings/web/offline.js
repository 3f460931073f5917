// The service worker that keeps the site's own files, so that it works offline. `build` fills in the first two values.
// A new version takes over once every tab of the old one is closed, so files of two versions never meet.

const VERSION = "";
const FILES = "";

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `worldkiln ${scope.registration.scope} `;
const NAME = PREFIX + VERSION;

async function keep() {
  const requests = FILES.split(" ").map((file) => new Request(file, { cache: "no-cache" }));
  await (await caches.open(NAME)).addAll(requests);
}

async function dropOlder() {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== NAME) await caches.delete(name);
  await scope.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const { origin, pathname } = new URL(request.url);
  const kept = await caches.match(origin + pathname.replace(/\/$/, "/index.html"), {
    cacheName: NAME,
    ignoreVary: true,
  });
  // Some hosts redirect index.html, and a browser refuses such an answer for a page.
  return kept ? new Response(kept.body, kept) : fetch(request);
}

scope.addEventListener("install", (event) => event.waitUntil(keep()));
scope.addEventListener("activate", (event) => event.waitUntil(dropOlder()));
scope.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
