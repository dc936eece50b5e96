// One's own whistles: selecting several, finding one by whistling it, importing a folder, and waiting for takes.
import { showCandidates } from "./candidates.js";
import { replaceParts } from "./dom.js";
import { setUpImport } from "./import.js";
import { setUpBooth } from "./recorder.js";
import { toWAV } from "./samples.js";
import { fetchPage } from "./server.js";

let lastTicked;

function showSelection(form) {
  const boxes = [...form.querySelectorAll("[name=id]")];
  const ticked = boxes.filter((box) => box.checked).length;
  Object.assign(form.querySelector("[data-all]"), { checked: ticked === boxes.length, indeterminate: ticked > 0 && ticked < boxes.length });
  for (const button of form.querySelectorAll(".actions button")) button.disabled = !ticked && !form.elements.all?.checked;
}

async function refresh() {
  replaceParts(await fetchPage(location.href), ["archive"]);
  document.querySelectorAll("[data-selection]").forEach(showSelection);
}

document.addEventListener("click", ({ target, shiftKey }) => {
  if (!target.matches("[data-selection] [type=checkbox]")) return;
  const boxes = [...target.form.querySelectorAll("[name=id]")];
  const [from, to] = [boxes.indexOf(lastTicked), boxes.indexOf(target)].sort((left, right) => left - right);
  const covered = target.name !== "id" ? boxes : shiftKey && from >= 0 ? boxes.slice(from, to + 1) : [];
  for (const box of covered) box.checked = target.checked;
  // Leaving one out means that not all are wanted.
  if (!target.checked && target.form.elements.all) target.form.elements.all.checked = false;
  lastTicked = target;
  showSelection(target.form);
});
addEventListener("pageshow", () => document.querySelectorAll("[data-selection]").forEach(showSelection));

const finder = document.querySelector("[data-find]");
if (finder) {
  document.querySelector("[role=search]").onformdata = ({ formData }) => {
    const day = formData.get("since") || formData.get("until");
    if (day) formData.set("utcOffset", -new Date(`${day}T12:00`).getTimezoneOffset());
  };
  setUpImport(document.querySelector("[data-import]"), refresh);
  setUpBooth(finder.querySelector("[data-booth]"), {
    longest: 30,
    onTake: (samples) =>
      showCandidates(finder.querySelector("[data-candidates]"), { recording: toWAV(samples) }, {
        isOwn: true,
        ifNone: "None of your recordings has that melody. Eight to twelve seconds work best.",
      }),
  });
}

(async () => {
  // Each request compares some more. After a failure, the note's own link goes on.
  for (let isWell = true; isWell && document.querySelector("[data-comparing]"); ) isWell = await refresh().then(() => true, () => false);
})();
