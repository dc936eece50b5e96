// What every page has: forms that do not reload it, play buttons in lists, copying a link, and the inbox's badge.
import { playClip } from "./clips.js";
import { alertNear, announce, element, replaceParts, showLocalDays, showProblem } from "./dom.js";
import { releaseFold } from "./in-use.js";
import { watchNotices } from "./notices.js";
import { fetchPage, post, signUpIfNew } from "./server.js";
import { acceptSharedFiles } from "./shared-file.js";
import { onSite } from "./site.js";

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  const alert = form.querySelector(".alert") ?? form.closest("section, main").querySelector(":scope > .alert");
  alert?.replaceChildren();
  form.ariaBusy = "true";
  try {
    await signUpIfNew(form);
    const place = await post(form.getAttribute("action"), new FormData(form));
    form.reset();
    releaseFold(form);
    // A page's own script may know better what to show next.
    const isUnclaimed = document.dispatchEvent(new CustomEvent("saved", { cancelable: true, detail: { form, place } }));
    if (isUnclaimed) replaceParts(await fetchPage(location.href), ["main"]);
  } catch (error) {
    showProblem(alert ?? alertNear(form), error);
  } finally {
    form.ariaBusy = "false";
  }
});

async function copy(button) {
  // Plain HTTP has no clipboard object, only the older way.
  const field = element("input", { className: "unseen", value: button.dataset.copy });
  button.after(field);
  field.select();
  const isCopied = await (navigator.clipboard?.writeText(field.value) ?? Promise.reject()).then(
    () => true,
    () => document.execCommand("copy"),
  );
  field.remove();
  button.focus();
  if (!isCopied) return prompt("Copy this link:", button.dataset.copy);
  button.textContent = "Copied";
  announce("The link is copied.");
  setTimeout(() => (button.textContent = "Copy link"), 2000);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.clip) playClip(button, button.dataset.clip, button.dataset.id);
  if (button?.dataset.copy) copy(button);
  if (!button?.dataset.share) return;
  navigator.share({ title: "Can you name this tune?", url: button.dataset.share }).catch((error) => {
    if (error.name !== "AbortError") prompt("Copy this link:", button.dataset.share);
  });
});

for (const button of document.querySelectorAll("[data-share]")) button.hidden = !navigator.share;

showLocalDays();
acceptSharedFiles();
if (document.querySelector("[data-push]")) import("./push.js");
if (document.body.dataset.account) watchNotices();
document.addEventListener("signedup", () => {
  const link = document.querySelector('.masthead nav a:last-child');
  link.href = onSite("/mine");
  link.lastChild.textContent = "You";
  watchNotices();
});
