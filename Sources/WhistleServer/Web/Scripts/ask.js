// The front page: from a recording, a file or words, through trimming and the matcher's candidates, to a post.
import { showCandidates } from "./candidates.js";
import { claimSound } from "./clips.js";
import { element, showProblem } from "./dom.js";
import { dropDraft, hold, latestDraft, newKey, saveDraft } from "./draft.js";
import { setUpBooth } from "./recorder.js";
import { decode, isSilent, toWAV } from "./samples.js";
import { failure, signUpIfNew } from "./server.js";
import { takeSharedFile } from "./shared-file.js";
import { onSite } from "./site.js";
import { takeEditor } from "./take.js";
import { wordsBox } from "./words.js";

const page = document.querySelector("[data-ask]");
const form = page.querySelector("form");
const [picker, alert, progress] = ["[type=file]", ":scope > .alert", "progress"].map((selector) => form.querySelector(selector));
const DETAILS = ["comment", "decade", "language", "words", "genre", "visibility"].filter((name) => form.elements[name]);
const undo = page.querySelector("[data-undo]");
const named = page.querySelector("[data-named-by-words]");
const words = wordsBox(form.elements.words, identify);
let draft, previous, isKept, trimTimer;

const editor = takeEditor(page.querySelector("[data-take]"), () => {
  keep();
  // An arrow key lets go of the handle at every step.
  clearTimeout(trimTimer);
  trimTimer = setTimeout(identify, 400);
});

/** With the song that the asker agrees with, the take is posted as solved. */
function showAnswer(match) {
  [form.elements.song.value, form.elements.artist.value] = [match?.title ?? "", match?.artist ?? ""];
  form.querySelector(".details h2").textContent = match ? `It is ${match.title}` : "Ask people";
  form.querySelector("[data-keeping]").hidden = !match;
  form.querySelector(".primary")?.replaceChildren(match ? "Post it as solved" : "Post it");
  form.querySelector(".details").toggleAttribute("data-solved", Boolean(match));
}

/** With words alone there is no take to post. */
function showNamed(match) {
  const advice = "Nothing is posted. To teach the matcher how you hum it, record it and post that as solved.";
  const parts = match ? ["It is ", element("bdi", {}, match.title), `. ${advice}`] : [];
  named.replaceChildren(...parts);
  if (match) named.scrollIntoView({ block: "nearest" });
}

async function identify() {
  if (form.ariaBusy === "true") return;
  showAnswer(null);
  showNamed(null);
  const recording = draft && editor.clip(page.dataset.searched, page.dataset.largest);
  await showCandidates(page.querySelector("[data-candidates]"), { recording, words: words.take() }, {
    ifNone: draft
      ? "The matcher does not know this one. People are better at it: post it, and send them the link."
      : "The matcher does not know those words. Record the tune too, and you can ask people.",
    onChoose: draft ? showAnswer : showNamed,
  });
  // On a phone, what words alone find would be below the screen.
  if (!draft && document.activeElement === form.elements.words) page.querySelector(".words").scrollIntoView();
}

async function keep() {
  if (!draft) return;
  draft.trim = editor.trim();
  draft.details = DETAILS.map((name) => [name, form.elements[name].value]);
  isKept = await saveDraft(draft).then(
    () => true,
    () => false,
  );
}

async function discard() {
  const old = draft;
  draft = null;
  // One that cannot be removed comes back next time, where Retake clears it.
  if (old) await dropDraft(old).catch(() => {});
}

/** A take that is replaced can be had back, for as long as the page is open. */
async function setAside() {
  previous = draft ?? previous;
  undo.hidden = !previous;
  await discard();
}

async function review(next, { isHeld = false } = {}) {
  const samples = await decode(next.file);
  if (samples && isSilent(samples, page.dataset.silence)) {
    alert.textContent = "That recording is silent. Choose another, or record it again.";
    return;
  }
  if (next === previous) previous = null;
  await setAside();
  if (!isHeld) await hold(next);
  draft = next;
  for (const [name, value] of draft.details ?? []) {
    // Someone who has come from a channel means that channel, unless the earlier take was for nobody else.
    if (!form.elements[name] || (name === "visibility" && value !== "private" && location.search.includes("channel="))) continue;
    form.elements[name].value = value;
    // Its channel is no longer offered, and the usual choice is the most public.
    if (name === "visibility" && form.elements[name].value !== value) form.elements[name].value = "private";
  }
  editor.load(draft.file, samples, draft.trim);
  await keep();
  [page.dataset.state, alert.textContent] = ["review", ""];
  page.querySelector("[data-take] h1").focus();
  scrollTo(0, 0);
  identify();
}

async function choose(file) {
  if (!file || form.ariaBusy === "true") return;
  const largest = Number(page.dataset.largest);
  if (file.size > largest) {
    alert.textContent = `That file is larger than the limit of ${largest / 1e6} MB. Choose a shorter one.`;
    return;
  }
  try {
    // A copy, since a browser may lose its hold on a chosen file when the page reloads.
    await review({ key: newKey(), file: new File([await file.arrayBuffer()], file.name, { type: file.type }) });
  } catch {
    alert.textContent = "That file could not be read. Choose a recording, such as an M4A, MP3 or WAV.";
  }
  picker.value = "";
}

/** Through XMLHttpRequest, since fetch cannot say how much has gone. */
function upload() {
  const [body, recording, request] = [new FormData(), editor.recording(), new XMLHttpRequest()];
  for (const name of [...DETAILS, "song", "artist"]) body.append(name, form.elements[name].value);
  const name = draft.file.name ?? "";
  body.append("utcOffset", -new Date(draft.file.lastModified ?? Date.now()).getTimezoneOffset());
  body.append("file", recording, recording === draft.file || !name ? name : name.replace(/(\.\w+)?$/, ".wav"));
  return new Promise((resolve, reject) => {
    request.open("POST", onSite("/ask"));
    request.responseType = "json";
    request.setRequestHeader("Accept", "application/json");
    request.setRequestHeader("Idempotency-Key", draft.key);
    request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total || 0);
    request.onloadend = () => (request.response?.location ? resolve(request.response.location) : reject(failure(request.response)));
    request.send(body);
  });
}

/** While a take is on its way, nothing may change it, or seem to change who will hear it. */
function setBusy(isBusy) {
  [form.ariaBusy, progress.hidden] = [isBusy, !isBusy];
  const parts = ".review, .words, [data-candidates], .details :is(.field, fieldset), [data-undo]";
  for (const part of page.querySelectorAll(parts)) part.inert = isBusy;
}

form.onsubmit = async (event) => {
  event.preventDefault();
  if (!draft || !progress || form.ariaBusy === "true") return;
  alert.textContent = "";
  setBusy(true);
  try {
    await signUpIfNew(form);
    const place = await upload();
    await discard();
    location.assign(place);
  } catch (error) {
    if (["key_reused", "already_done"].includes(error.code)) {
      await discard();
      page.dataset.state = "idle";
      page.querySelector("[data-candidates]").replaceChildren();
      const link = element("a", { href: onSite("/mine") }, "See who can hear it");
      alert.replaceChildren("An earlier try had already posted this take, without your later changes. It may be public. ", link);
    } else {
      showProblem(alert, error, `Your take is ${isKept ? "kept on this device" : "still here, until you leave this page"}.`);
    }
    alert.scrollIntoView({ block: "nearest" });
  } finally {
    setBusy(false);
  }
};

undo.onclick = () => review(previous);
document.addEventListener("signedup", keep);
page.querySelector("[data-retake]").onclick = async () => {
  claimSound();
  await setAside();
  [page.dataset.state, alert.textContent] = ["idle", ""];
  identify();
  page.querySelector(".record:enabled, [type=file]").focus();
};

picker.required = false;
picker.onchange = () => choose(picker.files[0]);
form.oninput = ({ target }) => DETAILS.includes(target.name) && keep();
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    page.classList.toggle("dragging", kind === "dragover");
    if (kind === "drop") choose(event.dataTransfer.files[0]);
  });
}

setUpBooth(page.querySelector("[data-booth]"), {
  longest: Math.min(180, page.dataset.longest - 0.1),
  silence: page.dataset.silence,
  otherwise: "You can record with another app, and choose or drop the file here.",
  onTake: (samples) => review({ key: newKey(), file: toWAV(samples) }),
});

const isShared = new URLSearchParams(location.search).has("shared");
const shared = isShared && (await takeSharedFile());
if (isShared && !shared) alert.textContent = "The shared file did not arrive. Share it again, or choose it here.";
await choose(shared);
// With storage turned off there is no draft to find.
const earlier = isShared ? null : await latestDraft().catch(() => null);
if (earlier && !draft) await review(earlier, { isHeld: true });
