// A channel's room: messages arrive live, and seeing them marks its notices as read.
import { announce, element } from "./dom.js";
import { refreshBadge } from "./notices.js";
import { fetchPage, listenWhileVisible, oneAtATime, post } from "./server.js";
import { onSite } from "./site.js";

const room = document.querySelector("[data-room]");
const path = onSite(`/c/${encodeURIComponent(room.dataset.room)}`);
const toBottom = () => scrollTo(0, document.documentElement.scrollHeight);

/** Rows that are already there stay, so that a clip goes on playing and the focus is kept. */
function merge(fresh) {
  const [old, next] = [room.querySelector(".messages"), fresh.querySelector(".messages")];
  const added = [...(next?.children ?? [])].filter((row) => !document.getElementById(row.id));
  if (!old || !next) {
    document.getElementById("messages").replaceWith(fresh.getElementById("messages"));
    return added;
  }
  // Rows above the latest page have only scrolled out of it.
  const rows = [...old.children];
  const start = fresh.querySelector(".pager") ? Math.max(0, rows.findIndex((row) => fresh.getElementById(row.id))) : 0;
  for (const row of rows.slice(start)) if (!fresh.getElementById(row.id)) row.remove();
  let before = null;
  for (const row of [...next.children].reverse()) {
    const known = document.getElementById(row.id);
    const isKept = known && (known.textContent === row.textContent || known.querySelector("[data-playing], :focus"));
    if (!isKept) known ? known.replaceWith(row) : old.insertBefore(row, before);
    before = isKept ? known : row;
  }
  const pager = fresh.querySelector(".pager");
  if (start === 0) room.querySelector(".pager")?.remove();
  if (start === 0 && pager) old.before(pager);
  return added;
}

const refresh = oneAtATime(async () => {
  try {
    const fresh = await fetchPage(`${path}/live`);
    const wasAtBottom = innerHeight + scrollY > document.documentElement.scrollHeight - 120;
    const newest = merge(fresh).at(-1);
    if (newest) announce(`${newest.querySelector("strong").textContent}: ${newest.querySelector(".said, h3")?.textContent}`);
    if (newest && wasAtBottom) toBottom();
  } catch (error) {
    // After any other failure the stream reconnects, and that refreshes again.
    if (!["not_found", "forbidden"].includes(error.code)) return;
    room.replaceChildren(element("p", { className: "alert", role: "alert" }, "This channel has been deleted, or you are no longer in it."));
  }
});

const markRead = oneAtATime(async () => {
  if (document.hidden || !room.matches("[data-member]") || document.getElementById("badge").hidden) return;
  // If this fails, the notice stays unread, which is no loss.
  await post(`${path}/read`, {}).then(refreshBadge, () => {});
  await new Promise((wake) => setTimeout(wake, 2000));
});

listenWhileVisible({ channel: room.dataset.room }, refresh, refresh);
new MutationObserver(markRead).observe(document.getElementById("badge"), { attributes: true });
document.addEventListener("visibilitychange", markRead);
document.addEventListener("saved", (event) => {
  event.preventDefault();
  refresh().then(() => event.detail.form.id === "say" && toBottom());
});
markRead();
toBottom();
