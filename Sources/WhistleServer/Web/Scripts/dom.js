// Small helpers for the page. Text only ever goes in as text.
import { keepOpenFolds, keepPlayingButton } from "./in-use.js";
import { BASE, onSite } from "./site.js";

export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** Tells a screen reader of something that happened away from the focus. */
export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

export function clock(seconds) {
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** The server writes days as they are in UTC. */
export function showLocalDays(root = document) {
  for (const time of root.querySelectorAll("[data-day]")) {
    time.textContent = new Date(time.dateTime).toLocaleDateString(undefined, { dateStyle: "medium" });
  }
}

// Each part as the server last sent it, so that one which has not changed keeps what is typed or playing in it.
const served = new WeakMap();

/** Replaces elements with the server's newer ones of the same id, keeping the focus and any message where they were. */
export function replaceParts(fresh, ids) {
  const focused = document.activeElement;
  showLocalDays(fresh);
  for (const id of ids) {
    const [old, next] = [document.getElementById(id), fresh.getElementById(id)];
    if (!old || !next) continue;
    const markup = next.outerHTML;
    if (served.get(old) === markup) continue;
    served.set(old, markup).set(next, markup);
    const message = old.querySelector(".alert");
    if (message?.textContent) next.querySelector(".alert")?.replaceChildren(message.textContent);
    for (const opened of old.querySelectorAll("details[id][open]")) next.querySelector(`#${opened.id}`)?.setAttribute("open", "");
    if (old.isEqualNode(next)) continue;
    const hadFocus = old.contains(focused);
    keepOpenFolds(old, next);
    keepPlayingButton(old, next);
    old.replaceWith(next);
    if (!hadFocus) continue;
    const same = focused.isConnected ? focused : focused.id && document.getElementById(focused.id);
    if (!same) next.tabIndex = -1;
    (same || next).focus({ preventScroll: true });
  }
}

export function showPlaying(button, isPlaying) {
  button.toggleAttribute("data-playing", isPlaying);
  const what = button.dataset.plays ? ` the ${button.dataset.plays}` : "";
  button.setAttribute("aria-label", (isPlaying ? "Pause" : "Play") + what);
}

export function showProblem(alert, error, more = "") {
  alert.replaceChildren(`${error.message} ${more}`.trim());
  if (error.code !== "unauthenticated") return;
  const href = onSite(`/login?${new URLSearchParams({ next: location.pathname.slice(BASE.length) })}`);
  alert.append(" ", element("a", { href }, "Log in"));
}

/** For a failure that has no place of its own: one message, under the row or card where it happened. */
export function alertNear(control) {
  const place = control.closest("li, .row, .heading") ?? control;
  document.querySelector("[data-stray]")?.remove();
  const alert = element(place.matches("li") ? "li" : "p", { className: "alert", role: "alert" });
  alert.dataset.stray = "";
  place.after(alert);
  return alert;
}
