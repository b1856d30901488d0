// The service worker. It keeps the files of one build, and serves the page from them. vite.config.ts fills in the two constants.

declare const FILES: string[];
declare const BUILD: string;

interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

/** Other folders of the host have caches of their own. */
const PREFIX = `pegcount ${worker.registration.scope} `;

async function store(): Promise<void> {
  const cache = await caches.open(PREFIX + BUILD);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
  // An open page has loaded all that it needs, so it can do without its own build.
  await worker.skipWaiting();
}

async function takeOver(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + BUILD);
  await Promise.all([worker.clients.claim(), ...older.map((name) => caches.delete(name))]);
}

async function serve(request: Request): Promise<Response> {
  const url = new URL(request.url);
  if (url.pathname.endsWith("/")) url.pathname += "index.html";
  const kept = await caches.match(url, { cacheName: PREFIX + BUILD, ignoreSearch: true, ignoreVary: true });
  // Some hosts redirect index.html to its folder, and a browser will not open a page from such a response.
  return kept ? new Response(kept.body, kept) : fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => event.respondWith(serve(event.request)));
