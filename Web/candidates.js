// What the matcher makes of a recording, worded by how sure it is, with each candidate playable.
import { clock, element } from "./dom.js";
import { fetchJSON } from "./server.js";

// Among one's own recordings a long shot is worth a listen. A wrong song's name only misleads.
const LEAST_FOR_OWN = 0.05;
let asking;

function wording({ confident, likely }) {
  if (confident) return "Very likely";
  return likely ? "Could be" : "A long shot";
}

/** Pressing it again takes it back. */
function choice(match, label, onChoose) {
  const button = element("button", { type: "button", className: "small good" }, "That’s it!");
  button.setAttribute("aria-describedby", label);
  button.setAttribute("aria-pressed", false);
  button.onclick = () => {
    const isChosen = button.getAttribute("aria-pressed") === "false";
    for (const other of button.closest("ul").querySelectorAll("[aria-pressed]")) other.setAttribute("aria-pressed", false);
    button.setAttribute("aria-pressed", isChosen);
    onChoose(isChosen ? match : null);
  };
  return button;
}

function row(match, index, { isOwn, onChoose }) {
  const isTune = match.kind === "tune";
  const title = match.namesSong || isOwn ? (match.title ?? match.source ?? "An untitled whistle") : "An unsolved whistle";
  const name = element("bdi", {}, title);
  const song = element("p", { className: "song", id: `candidate-${index}` });
  song.append(isTune ? name : element("a", { href: `/w/${match.id}` }, name));
  if (match.artist) song.append(element("span", { className: "artist" }, " by ", element("bdi", {}, match.artist)));
  const place = `${isTune ? "in the tunebook" : "heard"} at ${clock(match.offsetSeconds)}`;
  const lines = [song, element("p", { className: "meta" }, `${wording(match)} · ${place}`)];
  if (match.otherTitles) {
    lines.splice(1, 0, element("p", { className: "meta" }, "Also called ", element("bdi", {}, match.otherTitles.join("; "))));
  }
  const button = element("button", { type: "button", className: "play", ariaLabel: "Play" });
  button.setAttribute("aria-describedby", song.id);
  button.dataset.clip = `/api/v1/${isTune ? `tunes/${match.id}/audio?from` : `whistles/${match.id}/audio#t`}=${match.offsetSeconds}`;
  if (onChoose && match.confident && match.namesSong) lines.push(choice(match, song.id, onChoose));
  return element("li", {}, button, element("div", {}, ...lines));
}

/** The likely songs, and then at most one unsolved whistle. */
function worthShowing(matches) {
  const songs = matches.filter((match) => match.namesSong && match.likely);
  return [...songs.slice(0, 3), ...matches.filter((match) => !match.namesSong && match.confident).slice(0, 1)];
}

/**
 * With `isOwn` it searches only one's own whistles. `ifNone` is what to say when nothing fits.
 * `onChoose` is told of the song that the person agrees with. Nothing is stored.
 */
export async function showCandidates(panel, recording, { isOwn = false, ifNone, onChoose }) {
  const query = isOwn ? "clipsOnly=true&ownOnly=true&limit=5" : "limit=10";
  const say = (heading, text) => panel.replaceChildren(element("h2", {}, heading), element("p", { className: "hint" }, text));
  asking?.abort();
  asking = new AbortController();
  say("Listening…", "The matcher is comparing it with the tunes that it knows.");
  try {
    const options = { method: "POST", body: recording, signal: asking.signal };
    const { heardMelody, matches } = await fetchJSON(`/api/v1/identify/recording?${query}`, options);
    const shown = isOwn ? matches.filter((match) => match.certainty >= LEAST_FOR_OWN) : worthShowing(matches);
    if (!heardMelody) return say("No melody was heard", "Try again closer to the microphone, with a few clear notes.");
    if (!shown.length) return say("No match", ifNone);
    const heading = shown[0].confident ? "It sounds like…" : "The matcher is not sure";
    const rows = shown.map((match, index) => row(match, index, { isOwn, onChoose }));
    panel.replaceChildren(element("h2", {}, heading), element("ul", { className: "candidates" }, ...rows));
  } catch (error) {
    if (error.name !== "AbortError") say("The matcher could not listen", error.message);
  }
}
