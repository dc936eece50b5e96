// Keeps the inbox's badge true, and shows the browser's notifications while any tab is open.
import { announce } from "./dom.js";
import { fetchJSON, listen, listenWhileVisible, oneAtATime } from "./server.js";
import { BASE, onSite } from "./site.js";

export const refreshBadge = oneAtATime(async () => {
  // If this fails, the badge stays as it is until the stream reconnects.
  const page = await fetchJSON(onSite("/api/v1/inbox?unreadOnly=true&limit=10")).catch(() => null);
  if (!page) return;
  const [badge, count] = [document.getElementById("badge"), page.items.length];
  badge.hidden = count === 0;
  badge.firstChild.textContent = count > 9 ? "9+" : count;
});

function show(change) {
  refreshBadge();
  if (change?.action !== "created") return;
  announce(change.notice.message);
  document.dispatchEvent(new Event("notice"));
}

export async function serviceWorker() {
  await navigator.serviceWorker.register(onSite("/worker.js"));
  return navigator.serviceWorker.ready;
}

/** For a browser that allows notifications but gets no pushes. Phones show them only through a service worker. */
async function notify({ message, whistle, channel }) {
  if (window.Notification?.permission !== "granted") return;
  const registration = await serviceWorker();
  if (await registration.pushManager?.getSubscription()) return;
  const path = channel ? `/c/${encodeURIComponent(channel)}` : `/w/${whistle}`;
  await registration.showNotification("Whistle", { body: message, tag: path, data: path, icon: new URL("icon-192.png", import.meta.url) });
}

export function watchNotices() {
  // Plain HTTP has no locks, and no notifications either.
  if (!navigator.locks) return listenWhileVisible({ kind: "notice" }, show);
  // One tab holds the stream for all of them.
  const tabs = new BroadcastChannel(`notices${BASE}`);
  tabs.onmessage = ({ data }) => show(data);
  navigator.locks.request(`notices${BASE}`, () => {
    listen({ kind: "notice" }, (change) => {
      show(change);
      tabs.postMessage(change);
      if (change?.action === "created") notify(change.notice);
    });
    return new Promise(() => {});
  });
}
