// A whistle's page: its player, guesses that arrive live, and similar whistles.
import { announce, element, replaceParts } from "./dom.js";
import "./guess.js";
import { refreshBadge } from "./notices.js";
import { enhancePlayer } from "./player.js";
import { enhanceReply } from "./reply.js";
import { fetchJSON, fetchPage, listenWhileVisible, oneAtATime } from "./server.js";
import { onSite } from "./site.js";

const page = document.querySelector("[data-whistle]");
const id = page.dataset.whistle;
const songs = () => new Map([...page.querySelectorAll("[data-guess]")].map((row) => [row.dataset.guess, row]));
const answer = () => page.querySelector("[data-song]")?.dataset.song;

/** Whoever is looking at the page has no more need of its notices. */
async function markRead() {
  if (document.hidden || !document.body.dataset.account) return;
  const { items } = await fetchJSON(onSite("/api/v1/inbox?unreadOnly=true"));
  if (!items.some((notice) => notice.whistle === id)) return;
  await fetchJSON(onSite("/api/v1/inbox/read"), { method: "POST", body: JSON.stringify({ whistle: id }) });
  await refreshBadge();
}

const refresh = oneAtATime(async () => {
  try {
    const fresh = await fetchPage(onSite(`/w/${id}/live${location.search}`));
    const [before, earlierAnswer] = [songs(), answer()];
    replaceParts(fresh, ["introduction", "answer", "following", "guesses", "comments"]);
    for (const [guess, row] of songs()) {
      if (!before.has(guess)) announce(`New guess: ${row.querySelector(".song").textContent}`);
    }
    if (answer() && answer() !== earlierAnswer) announce(`Solved: ${answer()}`);
    document.title = `${answer() ?? page.querySelector("h1").textContent} · ${document.querySelector(".brand").textContent}`;
    await markRead();
  } catch (error) {
    // After any other failure the stream reconnects, and that refreshes again.
    if (error.code !== "not_found" || page.querySelector("[data-gone]")) return;
    const notice = element("p", { className: "alert", role: "alert" }, "This whistle has been deleted, hidden or made private.");
    notice.dataset.gone = "";
    page.prepend(notice);
  }
});

enhancePlayer(page.querySelector("[data-player]"));
page.querySelectorAll("#reply form").forEach(enhanceReply);
listenWhileVisible({ whistle: id }, refresh);
document.addEventListener("saved", (event) => {
  event.preventDefault();
  refresh();
});
// So that the address bar holds the link to share.
if (location.search && !/^\?(comments|guesses)=/.test(location.search)) history.replaceState(null, "", onSite(`/w/${id}`));

const similar = page.querySelector("[data-similar]");
fetchPage(similar.dataset.similar).then(
  (fresh) => replaceParts(fresh, ["similar"]),
  () => similar.firstElementChild.classList.remove("no-js"),
);
