// @ts-check
// What the matcher makes of a recording, some words or both, arranged by how sure it is.
import { candidateRow } from "./candidate.js";
import { claimSound } from "./clips.js";
import { element } from "./dom.js";
import { fetchJSON } from "./server.js";
import { onSite } from "./site.js";

/** @typedef {import("./candidate.js").Match} Match */
/** @typedef {{ heardMelody: boolean, matches: Match[] }} Reply */
/** @typedef {{ recording?: Blob | null, words?: string }} Clues */

/**
 * @typedef {object} Options
 * @property {string} ifNone What to say when nothing is likely.
 * @property {boolean} [isOwn] Whether to search only one's own whistles.
 * @property {import("./candidate.js").OnChoose} [onChoose] Told of the song that the person agrees with.
 */

// Among one's own recordings a long shot is worth a listen.
const LEAST_FOR_OWN = 0.05;
const NO_MELODY = "Try again closer to the microphone, with a few clear notes or more of the record.";
let asking = new AbortController();

/**
 * @param {Clues} clues
 * @param {Options} options
 * @returns {Promise<Reply>}
 */
function identify({ recording, words }, { isOwn }) {
  const request = { method: "POST", signal: asking.signal };
  if (!recording) return fetchJSON(onSite("/api/v1/identify"), { ...request, body: JSON.stringify({ words }) });
  const query = new URLSearchParams(isOwn ? "clipsOnly=true&ownOnly=true&limit=5" : "limit=10");
  if (words) query.set("words", words);
  return fetchJSON(onSite(`/api/v1/identify/recording?${query}`), { ...request, body: recording });
}

/**
 * @param {string} heading
 * @param {string} text
 */
const message = (heading, text) => [element("h2", {}, heading), element("p", { className: "hint" }, text)];

/**
 * The likely songs, and then at most one unsolved whistle.
 * @param {Match[]} matches
 */
function worthShowing(matches) {
  const songs = matches.filter((match) => match.namesSong && match.likely);
  return [...songs, ...matches.filter((match) => !match.namesSong && match.confident).slice(0, 1)];
}

/**
 * A wrong song's name misleads, so these are a press away.
 * @param {Match[]} matches
 * @param {Options} options
 */
function longShots(matches, options) {
  const rows = matches.filter((match) => match.namesSong && !match.likely).map((match) => candidateRow(match, options));
  if (options.isOwn || !rows.length) return [];
  const summary = element("summary", {}, rows.length === 1 ? "1 long shot" : `${rows.length} long shots`);
  return [element("details", {}, summary, element("ul", { className: "long-shots" }, ...rows))];
}

/**
 * @param {Reply} reply
 * @param {Clues} clues
 * @param {Options} options
 */
function verdict({ heardMelody, matches }, { recording }, options) {
  const shown = options.isOwn ? matches.filter((match) => match.certainty >= LEAST_FOR_OWN) : worthShowing(matches);
  if (!shown.length && recording && !heardMelody) return message("No match, and no melody was heard", NO_MELODY);
  if (!shown.length) return message("No match", options.ifNone);
  const heading = shown[0].confident ? "It sounds like…" : "The matcher is not sure";
  const rows = shown.map((match) => candidateRow(match, options));
  return [element("h2", {}, heading), element("ul", { className: "candidates" }, ...rows)];
}

/**
 * Replaces any earlier search, and with no clues empties the panel. Nothing is stored.
 * @param {Element} panel
 * @param {Clues} clues
 * @param {Options} options
 */
export async function showCandidates(panel, clues, options) {
  asking.abort();
  asking = new AbortController();
  // Its button is about to go, and nothing else would stop it.
  if (panel.querySelector("[data-playing]")) claimSound();
  if (!clues.recording && !clues.words) return panel.replaceChildren();
  const doing = clues.recording ? "Listening…" : "Searching…";
  panel.replaceChildren(...message(doing, "The matcher is comparing it with the songs that it knows."));
  try {
    const reply = await identify(clues, options);
    panel.replaceChildren(...verdict(reply, clues, options), ...longShots(reply.matches, options));
  } catch (error) {
    const { name, message: reason } = /** @type {Error} */ (error);
    if (name !== "AbortError") panel.replaceChildren(...message("The matcher could not search", reason));
  }
}
