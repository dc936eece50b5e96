// A service worker, only so that phones can show notifications. It intercepts no requests.
self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(clients.openWindow(event.notification.data));
});
