// The queue of unsolved whistles that this browser has not heard, with the next one fetched ahead.
import { claimSound, heard } from "./clips.js";
import { announce, replaceParts } from "./dom.js";
import "./guess.js";
import { enhancePlayer } from "./player.js";
import { fetchJSON, fetchPage, post } from "./server.js";
import { onSite } from "./site.js";

const queue = document.querySelector("[data-queue]");
const [stage, done, tally, last, alert] = ["[data-round]", "[data-done]", "[data-tally]", "[data-last]", ".alert"].map((selector) =>
  queue.querySelector(selector),
);
const { genre, order } = Object.fromEntries(new URLSearchParams(location.search));
const filters = { status: "open", unanswered: true, reversed: order === "oldest", unguessed: order === "unguessed", ...(genre && { genre }) };
// The rounds that are over, each with its outcome and any way to undo that.
const past = [];
// The IDs that Back has left ahead.
const ahead = [];
// The one that was up before a reload, which has been heard but not dealt with.
const resumed = history.state?.id;
let waiting, cursor, hasAny, upcoming, current, togglePlay, isMoving;

async function nextID() {
  for (;;) {
    waiting = waiting.filter((id) => id === resumed || !heard.has(id));
    if (waiting.length || cursor === null) return waiting[0];
    const query = { ...filters, ...(cursor && { after: cursor }) };
    const page = await fetchJSON(onSite(`/api/v1/whistles?${new URLSearchParams(query)}`));
    [waiting, cursor] = [page.items.map((whistle) => whistle.id), page.next];
    hasAny ||= waiting.length > 0;
  }
}

/** A whistle's markup and audio; null if it has gone. */
async function fetchRound(id) {
  try {
    const page = await fetchPage(onSite(`/w/${id}/round`));
    // If this fails, the player asks for the audio itself, and says so if it cannot have it.
    const audio = await fetch(onSite(`/api/v1/whistles/${id}/audio`))
      .then((reply) => (reply.ok ? reply.blob() : null))
      .catch(() => null);
    return { id, view: page.getElementById("round"), source: audio && URL.createObjectURL(audio) };
  } catch (error) {
    if (error.code !== "not_found") throw error;
    return null;
  }
}

/** Null when there are no more. */
async function fetchNext() {
  for (let id; (id = await nextID()); ) {
    const round = await fetchRound(id);
    waiting.shift();
    if (round) return round;
  }
  return null;
}

/** After a quick skip the player may not have loaded its audio yet, so it lets go before the address does. */
function release({ view, source }) {
  const audio = view.querySelector("audio");
  audio.removeAttribute("src");
  audio.load();
  URL.revokeObjectURL(source);
}

async function advance({ plays }) {
  isMoving = true;
  try {
    let round;
    while (ahead.length && !round) {
      round = await fetchRound(ahead.at(-1));
      ahead.pop();
    }
    if (!round) [round, upcoming] = [(await upcoming) ?? (await fetchNext()), null];
    claimSound();
    if (current?.source) release(current);
    [current, alert.textContent, done.hidden] = [round, "", Boolean(round)];
    history.replaceState({ id: round?.id }, "");
    queue.classList.toggle("finished", !round);
    queue.querySelector("[data-again]").hidden = !hasAny;
    stage.replaceChildren(...(round ? [round.view] : []));
    queue.focus({ preventScroll: true });
    scrollTo(0, 0);
    // A failure now is met again, and shown, when the round is needed.
    upcoming ??= round && fetchNext().catch(() => null);
    if (!round) return announce("There is nothing more to guess.");
    if (isSignedUp) round.view.querySelector("[data-nickname]")?.remove();
    togglePlay = enhancePlayer(round.view.querySelector("[data-player]"), round.source);
    announce(round.view.querySelector("h2").textContent);
    if (plays) togglePlay();
  } catch (error) {
    alert.textContent = error.message;
  } finally {
    isMoving = false;
  }
}

function showPast() {
  const count = (outcome) => past.filter((round) => round.outcome === outcome).length;
  const words = { guessed: "Your guess is in.", followed: "You will be told the answer.", skipped: "Skipped." };
  tally.textContent = past.length ? `${count("guessed")} guessed, ${past.length - count("guessed")} skipped` : "";
  last.hidden = !past.length;
  last.querySelector("span").textContent = words[past.at(-1)?.outcome] ?? "";
  last.querySelector("[data-undo-last]").hidden = !past.at(-1)?.undo;
}

function finish(outcome, undo) {
  if (isMoving || !current) return;
  // The next round may have failed to come, which leaves this one up.
  if (past.at(-1)?.id === current.id) past.pop();
  past.push({ id: current.id, outcome, undo });
  heard.add(current.id);
  showPast();
  advance({ plays: true });
}

async function goBack({ undoes }) {
  if (isMoving || !past.length) return;
  isMoving = true;
  try {
    if (undoes) await past.at(-1).undo();
  } catch (error) {
    return (alert.textContent = error.message);
  } finally {
    isMoving = false;
  }
  ahead.push(...new Set([current?.id, past.pop().id].filter(Boolean)));
  showPast();
  advance({ plays: true });
}

function restart() {
  [waiting, cursor, upcoming] = [[], undefined, null];
  advance({ plays: false });
}

let isSignedUp = false;
document.addEventListener("signedup", () => (isSignedUp = true));
document.addEventListener("saved", async (event) => {
  event.preventDefault();
  // A slow reply can come after its whistle was skipped.
  const { form, place } = event.detail;
  if (!current?.view.contains(form)) return;
  const [id, verb] = [current.id, form.getAttribute("action").split("/").pop()];
  if (verb === "follow") return finish("followed", () => post(onSite("/unfollow"), { whistle: id }));
  const suggestion = place.split("#guess-")[1];
  if (suggestion) return finish("guessed", () => post(onSite(`/w/${id}/withdraw`), { suggestion }));
  replaceParts(await fetchPage(onSite(`/w/${current.id}/live`)), ["guesses"]);
});

queue.addEventListener("click", ({ target }) => {
  if (target.closest("[data-skip]")) finish("skipped");
  if (target.closest("[data-last] button")) goBack({ undoes: target.matches("[data-undo-last]") });
  if (!target.closest("[data-again]")) return;
  heard.clear();
  restart();
});

// Only while the focus is in the queue, and never while typing.
queue.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return queue.focus();
  const isTyping = event.target.matches("input:not([type=range])");
  const isPressing = event.key === " " && event.target.matches("button, summary");
  if (!current || isTyping || isPressing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const keys = {
    " ": togglePlay,
    s: () => finish("skipped"),
    b: () => goBack({ undoes: false }),
    g: () => queue.querySelector("[name=song]")?.focus(),
  };
  const action = keys[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

restart();
