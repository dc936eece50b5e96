// @ts-check
// One's own whistles: renaming and starring in place, finding one by whistling it, and waiting for takes.
import { showCandidates } from "./candidates.js";
import { alertNear, replaceParts, showProblem } from "./dom.js";
import { setUpImport } from "./import.js";
import { setUpBooth } from "./recorder.js";
import { toWAV } from "./samples.js";
import { showSelections } from "./selection.js";
import { fetchPage } from "./server.js";
import { onSite } from "./site.js";

async function refresh() {
  replaceParts(await fetchPage(location.href), ["archive"]);
  showSelections();
}

/**
 * Only what a row's form has changed, so that the row goes on playing and stays selected.
 * @param {HTMLFormElement} form
 */
async function showSaved(form) {
  const id = form.closest("tr")?.querySelector("[data-id]")?.getAttribute("data-id");
  if (!id) return refresh();
  const fresh = await fetchPage(onSite(`/w/${id}/row`));
  // The offer to undo is of an earlier edit.
  document.querySelector("main > [role=status]")?.remove();
  const renaming = form.closest("details");
  renaming?.removeAttribute("open");
  replaceParts(fresh, [`title-${id}`, `starring-${id}`]);
  if (renaming) document.getElementById(`name-${id}`)?.focus();
}

document.addEventListener("saved", (event) => {
  event.preventDefault();
  const { form } = /** @type {CustomEvent<{ form: HTMLFormElement }>} */ (event).detail;
  showSaved(form).catch((error) => showProblem(alertNear(form), error, "Your change is saved."));
});

// Opening a name for editing puts the cursor in it. The event does not bubble.
document.addEventListener("toggle", ({ target }) => {
  if (!(target instanceof Element) || !target.matches(".rename[open]")) return;
  /** @type {HTMLInputElement} */ (target.querySelector("[name=title]")).select();
}, true);

/** @param {Element} finder */
function setUpFinder(finder) {
  const panel = /** @type {HTMLElement} */ (finder.querySelector("[data-candidates]"));
  const ifNone = "None of your recordings has that melody. Eight to twelve seconds work best.";
  /** @param {Float32Array} samples */
  const onTake = (samples) => showCandidates(panel, { recording: toWAV(samples) }, { isOwn: true, ifNone });
  setUpBooth(finder.querySelector("[data-booth]"), { longest: 30, onTake });
}

/**
 * A day in a filter is the reader's, and not the server's.
 * @param {FormDataEvent} event
 */
function addTimeZone({ formData }) {
  const day = formData.get("since") || formData.get("until");
  if (day) formData.set("utcOffset", String(-new Date(`${day}T12:00`).getTimezoneOffset()));
}

/** Each request compares some more. After a failure, the note's own link goes on. */
async function waitForTakes() {
  let isWell = true;
  while (isWell && document.querySelector("[data-comparing]")) isWell = await refresh().then(() => true, () => false);
}

const finder = document.querySelector("[data-find]");
if (finder) {
  /** @type {HTMLFormElement} */ (document.querySelector("[role=search]")).onformdata = addTimeZone;
  setUpImport(document.querySelector("[data-import]"), refresh);
  setUpFinder(finder);
}
waitForTakes();
