// The button that has notices pushed to this browser, and what stands in for it where that cannot work.
import { replaceParts } from "./dom.js";
import { serviceWorker } from "./notices.js";
import { fetchJSON, fetchPage } from "./server.js";
import { onSite } from "./site.js";

const FEED = "You can get your notices in a feed reader instead: see Account.";
const BLOCKED = "Notifications are blocked for this site. Allow them in your browser’s settings, beside the address.";

const firstIn = (names) => Object.entries(names).find(([, pattern]) => pattern.test(navigator.userAgent))?.[0];

function deviceName() {
  const browser = firstIn({ Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ });
  const system = firstIn({ iPhone: /iPhone/, iPad: /iPad/, Android: /Android/, Windows: /Windows/, Mac: /Mac/, Linux: /Linux/ });
  return `${browser ?? "A browser"}${system ? ` on ${system}` : ""}`;
}

/** Why this browser cannot be notified; nothing if it can. */
function obstacle() {
  if (!isSecureContext) return `Browsers notify only over HTTPS, and this site is plain HTTP. ${FEED}`;
  if (window.Notification && navigator.serviceWorker) return Notification.permission === "denied" && BLOCKED;
  // Only Safari on an iPhone or iPad has this property.
  if (navigator.standalone !== false) return `This browser cannot show notifications. ${FEED}`;
  return "To be notified on an iPhone or iPad, this page must be on the home screen: tap Share, then Add to Home Screen, and open it from there.";
}

async function subscribe(key) {
  const { pushManager } = await serviceWorker();
  // One from before may be another account's, or tied to another library's key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  const { endpoint, keys } = subscription.toJSON();
  await fetchJSON(onSite("/api/v1/me/devices"), { method: "POST", body: JSON.stringify({ endpoint, ...keys, name: deviceName() }) });
}

async function turnOn(button) {
  const [box, state] = [button.parentElement, button.nextElementSibling];
  if (box.ariaBusy === "true") return;
  box.setAttribute("aria-busy", true);
  try {
    if ((await Notification.requestPermission()) !== "granted") return (state.textContent = BLOCKED);
    await subscribe(box.dataset.push);
    button.hidden = true;
    state.textContent = "This device is notified, even with the page closed.";
    if (box.closest("#devices")) replaceParts(await fetchPage(onSite("/account")), ["devices"]);
  } catch (error) {
    const reason = error instanceof DOMException || error instanceof TypeError ? `This browser could not reach a push service. ${FEED}` : error.message;
    state.textContent = `You are notified only while Whistle is open. ${reason}`;
  } finally {
    box.setAttribute("aria-busy", false);
  }
}

async function draw(box) {
  const [button, state] = box.children;
  const reason = obstacle();
  if (reason) return ([button.hidden, state.textContent] = [true, reason]);
  // The server cannot know when a browser drops its subscription, until the next push.
  const registration = await navigator.serviceWorker.getRegistration(onSite("/"));
  if (box.matches("[data-on]") && !(await registration?.pushManager?.getSubscription())) [button.hidden, state.textContent] = [false, ""];
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-push] button");
  if (button) turnOn(button);
});
document.querySelectorAll("[data-push]").forEach(draw);
