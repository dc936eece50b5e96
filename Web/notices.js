// Keeps the inbox's badge true, and shows the browser's notifications while any tab is open.
import { announce } from "./dom.js";
import { fetchJSON, listen, listenWhileVisible, oneAtATime } from "./server.js";

export const refreshBadge = oneAtATime(async () => {
  // If this fails, the badge stays as it is until the stream reconnects.
  const page = await fetchJSON("/api/v1/inbox?unreadOnly=true&limit=10").catch(() => null);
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

async function notify({ id, message, whistle, channel }) {
  if (window.Notification?.permission !== "granted") return;
  const data = channel ? `/c/${encodeURIComponent(channel)}` : `/w/${whistle}`;
  const options = { body: message, tag: id, icon: new URL("icon-192.png", import.meta.url), data };
  try {
    new Notification("Whistle", options).onclick = () => window.open(options.data);
  } catch {
    // Phones allow it only through a service worker.
    const registration = await navigator.serviceWorker.register(new URL("notifier.js", import.meta.url));
    const worker = registration.installing ?? registration.waiting;
    while (worker && !registration.active) await new Promise((wake) => (worker.onstatechange = wake));
    await registration.showNotification("Whistle", options);
  }
}

export function watchNotices() {
  // Plain HTTP has no locks, and no notifications either.
  if (!navigator.locks) return listenWhileVisible({ kind: "notice" }, show);
  // One tab holds the stream for all of them.
  const tabs = new BroadcastChannel("notices");
  tabs.onmessage = ({ data }) => show(data);
  navigator.locks.request("notices", () => {
    listen({ kind: "notice" }, (change) => {
      show(change);
      tabs.postMessage(change);
      if (change?.action === "created") notify(change.notice);
    });
    return new Promise(() => {});
  });
}
