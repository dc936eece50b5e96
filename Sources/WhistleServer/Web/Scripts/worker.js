// @ts-check
// The service worker for pushes: it shows them, opens what they are about, and keeps its subscription alive.
// It intercepts no requests.

const pushWorker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** @param {string} path From the site's own root, which may be under a path. */
const onSite = (path) => new URL(`.${path}`, pushWorker.registration.scope).href;

pushWorker.addEventListener("install", () => pushWorker.skipWaiting());

pushWorker.addEventListener("push", (event) => {
  const { message, path } = event.data?.json() ?? {};
  // One tag for each page, so that a newer notice replaces an older one.
  const options = { body: message, tag: path, renotify: true, data: path, icon: onSite("/static/latest/icon-192.png") };
  event.waitUntil(pushWorker.registration.showNotification("Whistle", options));
});

/** @param {string} address */
async function openTab(address) {
  const tabs = await pushWorker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const tab = tabs.find(({ url }) => url === address);
  return tab ? tab.focus() : pushWorker.clients.openWindow(address);
}

pushWorker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openTab(onSite(event.notification.data)));
});

/** @param {PushSubscription | null} replacement A browser may give one, or leave it to be asked for. */
async function renewSubscription(replacement) {
  const { pushKey } = await (await fetch(onSite("/api/v1/library"))).json();
  const wanted = { userVisibleOnly: true, applicationServerKey: pushKey };
  const subscription = replacement ?? (await pushWorker.registration.pushManager.subscribe(wanted));
  const { endpoint, keys } = subscription.toJSON();
  const body = JSON.stringify({ endpoint, ...keys, renewal: true });
  const reply = await fetch(onSite("/api/v1/me/devices"), { method: "POST", body });
  // The Account page then offers to turn pushes on again.
  if (!reply.ok) await subscription.unsubscribe();
}

pushWorker.addEventListener("pushsubscriptionchange", (event) => {
  const change = /** @type {ExtendableEvent & { newSubscription: PushSubscription | null }} */ (event);
  change.waitUntil(renewSubscription(change.newSubscription));
});
