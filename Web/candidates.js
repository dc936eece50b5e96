// What the matcher makes of a recording, worded by how sure it is, with each candidate playable.
import { playClip, toggleSound } from "./clips.js";
import { alertNear, clock, element } from "./dom.js";
import { fetchJSON } from "./server.js";

const [LEAST_WORTH_SHOWING, LEAST_LIKELY] = [0.05, 0.35];
let asking;

function wording({ confident, certainty }) {
  if (confident) return "Very likely";
  return certainty >= LEAST_LIKELY ? "Could be" : "A long shot";
}

/** A tune is only notes, so it is played here on a plain tone, from where the take seems to begin. */
function playTune(button, { id, offsetSeconds }) {
  toggleSound(button, (onEnd) => {
    const context = new AudioContext();
    const [tone, volume] = [new OscillatorNode(context, { type: "triangle" }), new GainNode(context, { gain: 0 })];
    tone.connect(volume).connect(context.destination);
    tone.onended = onEnd;
    fetchJSON(`/api/v1/tunes/${id}`).then(
      ({ notes }) => {
        if (context.state === "closed") return;
        const part = notes.filter((note) => note.start + note.length > offsetSeconds && note.start < offsetSeconds + 15);
        const zero = context.currentTime + 0.05 - (part[0]?.start ?? 0);
        let end = context.currentTime;
        for (const { pitch, start, length } of part) {
          end = zero + start + length;
          tone.frequency.setValueAtTime(440 * 2 ** ((pitch - 69) / 12), zero + start);
          volume.gain.setTargetAtTime(0.3, zero + start, 0.01).setTargetAtTime(0, end - Math.min(0.05, length / 2), 0.012);
        }
        tone.start();
        tone.stop(end + 0.1);
      },
      (error) => {
        alertNear(button).textContent = error.message;
        onEnd();
      },
    );
    return () => context.close();
  });
}

function row(match, index, isOwn) {
  const isTune = match.kind === "tune";
  const title = match.namesSong || isOwn ? (match.title ?? match.source ?? "An untitled whistle") : "An unsolved whistle";
  const name = element("bdi", {}, title);
  const song = element("p", { className: "song", id: `candidate-${index}` });
  song.append(isTune ? name : element("a", { href: `/w/${match.id}` }, name));
  if (match.artist) song.append(element("span", { className: "artist" }, " by ", element("bdi", {}, match.artist)));
  const place = isTune ? "from the tunebook" : `heard at ${clock(match.offsetSeconds)}`;
  const button = element("button", { type: "button", className: "play", ariaLabel: "Play" });
  button.setAttribute("aria-describedby", song.id);
  button.onclick = () =>
    isTune ? playTune(button, match) : playClip(button, `/api/v1/whistles/${match.id}/audio#t=${match.offsetSeconds}`);
  return element("li", {}, button, element("div", {}, song, element("p", { className: "meta" }, `${wording(match)} · ${place}`)));
}

/** Each song once, and then at most one unsolved whistle, so that those cannot crowd out the names. */
function songsFirst(matches) {
  const isSure = matches.some((match) => match.namesSong && match.confident);
  const songs = matches.filter((match) => match.namesSong && (!isSure || match.certainty >= LEAST_LIKELY));
  const firsts = songs.filter((match, index) => songs.findIndex((other) => other.title === match.title) === index);
  return [...firsts.slice(0, 3), ...matches.filter((match) => !match.namesSong && match.confident).slice(0, 1)];
}

/** With `isOwn` it searches only one's own whistles. `ifNone` is what to say when nothing fits. Nothing is stored. */
export async function showCandidates(panel, recording, { isOwn = false, ifNone }) {
  const query = isOwn ? "clipsOnly=true&ownOnly=true&limit=5" : "limit=40";
  const say = (heading, text) => panel.replaceChildren(element("h2", {}, heading), element("p", { className: "hint" }, text));
  asking?.abort();
  asking = new AbortController();
  say("Listening…", "The matcher is comparing it with the tunes that it knows.");
  try {
    const options = { method: "POST", body: recording, signal: asking.signal };
    const { heardMelody, matches } = await fetchJSON(`/api/v1/identify/recording?${query}`, options);
    const likely = matches.filter((match) => match.certainty >= LEAST_WORTH_SHOWING);
    const shown = isOwn ? likely : songsFirst(likely);
    if (!heardMelody) return say("No melody was heard", "Try again closer to the microphone, with a few clear notes.");
    if (!shown.length) return say("No match", ifNone);
    const heading = shown[0].confident ? "It sounds like…" : "The matcher is not sure";
    const rows = shown.map((match, index) => row(match, index, isOwn));
    panel.replaceChildren(element("h2", {}, heading), element("ul", { className: "candidates" }, ...rows));
  } catch (error) {
    if (error.name !== "AbortError") say("The matcher could not listen", error.message);
  }
}
