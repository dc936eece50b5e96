// The tunebooks: an administrator's adding of files and hums.
import { element } from "./dom.js";
import { setUpBooth } from "./recorder.js";
import { toWAV } from "./samples.js";
import { fetchJSON } from "./server.js";
import { onSite } from "./site.js";

/** Sends the files one by one. One that is refused is named, and the rest go on. */
async function send(form, files) {
  const [alert, progress] = [form.querySelector(":scope > .alert"), form.querySelector("progress")];
  const place = new URL(onSite("/tunes"), location);
  let added = 0;
  alert.replaceChildren();
  Object.assign(progress, { hidden: false, max: files.length, value: 0 });
  form.ariaBusy = "true";
  for (const file of files) {
    const body = new FormData(form);
    body.set("file", file, file.name ?? "hum.wav");
    try {
      place.href = new URL((await fetchJSON(form.action, { method: "POST", body })).location, location);
      added += Number(place.searchParams.get("added"));
    } catch (error) {
      alert.append(error.message, element("br"));
    }
    progress.value += 1;
  }
  [form.ariaBusy, progress.hidden] = ["false", true];
  place.searchParams.set("added", added);
  if (!alert.hasChildNodes()) location.assign(place);
  else if (added) alert.append(element("a", { href: place }, "See what was added"));
}

function setUp(form) {
  const picker = form.elements.file;
  let take;
  picker.multiple = form.matches("[data-add]");
  picker.onchange = () => (take = null);
  form.onsubmit = (event) => {
    event.preventDefault();
    if (form.ariaBusy !== "true") send(form, take ? [take] : [...picker.files]);
  };
  if (picker.multiple) return;
  setUpBooth(form.querySelector("[data-booth]"), {
    longest: Math.min(180, form.dataset.longest - 0.1),
    onTake: (samples) => {
      [take, picker.required, picker.value] = [toWAV(samples), false, ""];
      form.querySelector("[data-take]").textContent = "Recorded. Now name it, or hum it again.";
      form.elements.title.focus();
    },
  });
}

document.querySelectorAll("[data-add], [data-teach]").forEach(setUp);
