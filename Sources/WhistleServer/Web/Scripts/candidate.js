// @ts-check
// One of the matcher's candidates: what it is, how it was found, and the ways to check it.
import { clock, element } from "./dom.js";
import { onSite } from "./site.js";

/**
 * The parts of the API's match that the page uses.
 * @typedef {object} Match
 * @property {string} kind
 * @property {string} id
 * @property {string} [title]
 * @property {string[]} [otherTitles]
 * @property {string} [artist]
 * @property {string} [source]
 * @property {boolean} namesSong
 * @property {number} offsetSeconds
 * @property {number} certainty
 * @property {boolean} confident
 * @property {boolean} likely
 * @property {string[]} foundBy
 * @property {{ text: string, start?: number }} [line]
 * @property {string} [preview]
 */

/** @typedef {(match: Match | null) => void} OnChoose */

/** @type {Record<string, string>} */
const WAYS = { excerpt: "the exact sound", melody: "the melody", words: "the words" };

/** @param {string} text Someone's words, whose direction of writing must not reorder ours. */
const isolated = (text) => element("bdi", {}, text);

/** @param {...(string | Node)} parts */
const metaLine = (...parts) => element("p", { className: "meta" }, ...parts);

/**
 * @param {Match} match
 * @param {boolean} isOwn
 */
function songLine(match, isOwn) {
  const title = match.namesSong || isOwn ? match.title || match.source || "An untitled whistle" : "An unsolved whistle";
  const words = isolated(title);
  const name = match.kind === "tune" ? words : element("a", { href: onSite(`/w/${match.id}`) }, words);
  const song = element("p", { className: "song", id: `candidate-${match.id}` }, name);
  if (match.artist) song.append(element("span", { className: "artist" }, " by ", isolated(match.artist)));
  return song;
}

/** @param {Match} match */
function evidence({ confident, likely, foundBy, line, offsetSeconds }) {
  const certainty = confident ? "Very likely" : likely ? "Could be" : "A long shot";
  // The offset is the strongest way's, and words may come with no times.
  const seconds = line && offsetSeconds === 0 ? line.start : offsetSeconds;
  const time = typeof seconds === "number" ? ` at\u00a0${clock(seconds)}` : "";
  return metaLine(`${certainty} · matched ${foundBy.map((way) => WAYS[way]).join(" and ")}${time}`);
}

/**
 * The server writes the host's links, with `%s` where the song goes.
 * @param {Match} match
 */
function searchLinks({ title, artist }) {
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById("search-links"));
  const links = document.importNode(template.content, true);
  const song = encodeURIComponent(artist ? `${title} ${artist}` : `${title}`);
  for (const link of links.querySelectorAll("a")) {
    link.href = link.href.replaceAll("%s", song);
    link.prepend(element("span", { className: "unseen" }, `Search for ${title} on `));
  }
  return links;
}

/** @param {Match} match */
function playButton({ kind, id, offsetSeconds, preview }) {
  const button = element("button", { type: "button", className: "play" });
  const address = kind === "tune" ? `tunes/${id}/audio?from` : `whistles/${id}/audio#t`;
  button.dataset.clip = onSite(`/api/v1/${address}=${offsetSeconds}`);
  if (preview) button.dataset.plays = preview;
  button.setAttribute("aria-label", preview ? `Play the ${preview}` : "Play");
  button.setAttribute("aria-describedby", `candidate-${id}`);
  return button;
}

/**
 * Pressing it again takes it back.
 * @param {Match} match
 * @param {OnChoose} onChoose
 */
function choiceButton(match, onChoose) {
  const button = element("button", { type: "button", className: "small good" }, "That’s it!");
  button.setAttribute("aria-describedby", `candidate-${match.id}`);
  button.setAttribute("aria-pressed", "false");
  button.onclick = () => {
    const isChosen = button.getAttribute("aria-pressed") === "false";
    for (const other of document.querySelectorAll("[data-candidates] [aria-pressed]")) {
      other.setAttribute("aria-pressed", String(isChosen && other === button));
    }
    onChoose(isChosen ? match : null);
  };
  return button;
}

/**
 * @param {Match} match
 * @param {{ isOwn?: boolean, onChoose?: OnChoose }} options
 */
export function candidateRow(match, { isOwn = false, onChoose }) {
  const facts = element("div", {}, songLine(match, isOwn));
  if (match.otherTitles) facts.append(metaLine("Also called ", isolated(match.otherTitles.join("; "))));
  facts.append(evidence(match));
  if (match.line) facts.append(element("p", { className: "lyric" }, element("q", {}, isolated(match.line.text))));
  if (match.namesSong) facts.append(searchLinks(match));
  if (match.namesSong && onChoose) facts.append(choiceButton(match, onChoose));
  return element("li", {}, match.preview === "nothing" ? "" : playButton(match), facts);
}
