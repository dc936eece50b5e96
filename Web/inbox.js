// The inbox's page: notices arrive live, and seeing them marks them as read.
import { replaceParts } from "./dom.js";
import { refreshBadge } from "./notices.js";
import { fetchPage, oneAtATime, post } from "./server.js";

const [button, state] = ["[data-notify]", "[data-notify-state]"].map((selector) => document.querySelector(selector));

async function markShown() {
  const form = document.querySelector("[data-mark] form");
  if (!form || document.hidden) return;
  await post("/inbox/read", new FormData(form));
  form.remove();
  await refreshBadge();
}

function showPermission() {
  const permission = isSecureContext && window.Notification ? Notification.permission : "unavailable";
  button.hidden = permission !== "default";
  state.textContent = {
    default: "",
    granted: "This browser notifies you while a Whistle tab is open.",
    denied: "Notifications are blocked for this site in your browser’s settings.",
    unavailable: "",
  }[permission];
}

const report = (error) => (state.textContent = error.message);
const refresh = oneAtATime(async () => {
  replaceParts(await fetchPage(location.href), ["notices"]);
  await markShown();
});

button.onclick = () => Notification.requestPermission().then(showPermission);
document.addEventListener("notice", () => refresh().catch(report));
document.addEventListener("visibilitychange", () => markShown().catch(report));
showPermission();
markShown().catch(report);
