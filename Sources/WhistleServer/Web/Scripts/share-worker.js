// @ts-check
// The service worker for files that other apps share. It keeps one on the device, for the front page to take.
// Its scope is its own folder, so no other request passes through it.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** @param {Request} request */
async function keepSharedFile(request) {
  const file = (await request.formData()).get("file");
  if (file instanceof File) {
    const headers = { "Content-Type": file.type, "File-Name": encodeURIComponent(file.name) };
    const cache = await caches.open("shared");
    await cache.put("last", new Response(file, { headers }));
  }
}

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("fetch", (event) => {
  if (event.request.method !== "POST") return;
  // If it cannot be kept, the front page finds nothing and says so.
  const frontPage = () => Response.redirect("../?shared", 303);
  event.respondWith(keepSharedFile(event.request).then(frontPage, frontPage));
});
