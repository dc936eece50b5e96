// The inbox's page: notices arrive live, and seeing them marks them as read.
import { replaceParts } from "./dom.js";
import { refreshBadge } from "./notices.js";
import { fetchPage, oneAtATime, post } from "./server.js";
import { onSite } from "./site.js";

async function markShown() {
  const form = document.querySelector("[data-mark] form");
  if (!form || document.hidden) return;
  await post(onSite("/inbox/read"), new FormData(form));
  form.remove();
  await refreshBadge();
}

const report = (error) => (document.querySelector("main > .alert").textContent = error.message);
const refresh = oneAtATime(async () => {
  replaceParts(await fetchPage(location.href), ["notices"]);
  await markShown();
});

document.addEventListener("notice", () => refresh().catch(report));
document.addEventListener("visibilitychange", () => markShown().catch(report));
markShown().catch(report);
