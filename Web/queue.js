// The queue of unsolved whistles that this browser has not heard, with the next one fetched ahead.
import { claimSound, heard } from "./clips.js";
import { announce, replaceParts } from "./dom.js";
import { enhancePlayer } from "./player.js";
import { fetchJSON, fetchPage } from "./server.js";

const queue = document.querySelector("[data-queue]");
const [stage, done, tally, alert] = ["[data-round]", "[data-done]", "[data-tally]", ".alert"].map((selector) =>
  queue.querySelector(selector),
);
const genre = new URLSearchParams(location.search).get("genre");
const counts = { guessed: 0, skipped: 0 };
// The one that was up before a reload, which has been heard but not dealt with.
const resumed = history.state?.id;
let waiting, cursor, hasAny, upcoming, current, togglePlay, isMoving;

async function nextID() {
  for (;;) {
    waiting = waiting.filter((id) => id === resumed || !heard.has(id));
    if (waiting.length || cursor === null) return waiting[0];
    const query = { status: "open", unanswered: true, ...(genre && { genre }), ...(cursor && { after: cursor }) };
    const page = await fetchJSON(`/api/v1/whistles?${new URLSearchParams(query)}`);
    [waiting, cursor] = [page.items.map((whistle) => whistle.id), page.next];
    hasAny ||= waiting.length > 0;
  }
}

/** The next round's markup and audio; null when there are no more. */
async function fetchRound() {
  for (let id; (id = await nextID()); ) {
    try {
      const page = await fetchPage(`/w/${id}/round`);
      // If this fails, the player asks for the audio itself, and says so if it cannot have it.
      const audio = await fetch(`/api/v1/whistles/${id}/audio`)
        .then((reply) => (reply.ok ? reply.blob() : null))
        .catch(() => null);
      waiting.shift();
      return { id, view: page.getElementById("round"), source: audio && URL.createObjectURL(audio) };
    } catch (error) {
      if (error.code !== "not_found") throw error;
      waiting.shift();
    }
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
    const round = (await upcoming) ?? (await fetchRound());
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
    upcoming = round && fetchRound().catch(() => null);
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

function finish(outcome) {
  if (isMoving || !current) return;
  if (!current.isCounted) counts[outcome] += 1;
  current.isCounted = true;
  heard.add(current.id);
  tally.textContent = `${counts.guessed} guessed, ${counts.skipped} skipped`;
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
  if (!current?.view.contains(event.detail)) return;
  if (/\/(guess|vote)$/.test(event.detail.getAttribute("action"))) return finish("guessed");
  replaceParts(await fetchPage(`/w/${current.id}/live`), ["guesses"]);
});

queue.addEventListener("click", ({ target }) => {
  if (target.closest("[data-skip]")) finish("skipped");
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
  const keys = { " ": togglePlay, s: () => finish("skipped"), g: () => queue.querySelector("[name=song]")?.focus() };
  const action = keys[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});

restart();
