// The service worker: shows pushes, and opens what they are about. It intercepts no requests.

self.addEventListener("install", () => skipWaiting());

self.addEventListener("push", (event) => {
  const { message, path } = event.data.json();
  // One tag for each page, so that a newer notice replaces an older one.
  const options = { body: message, tag: path, renotify: true, data: path, icon: "/static/latest/icon-192.png" };
  event.waitUntil(registration.showNotification("Whistle", options));
});

async function open(path) {
  const tab = (await clients.matchAll({ includeUncontrolled: true })).find(({ url }) => url === new URL(path, location).href);
  return tab ? tab.focus() : clients.openWindow(path);
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});
