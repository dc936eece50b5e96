// Listening to a take, and trimming it.
import { claimSound, playClip } from "./clips.js";
import { bars, RATE, toWAV } from "./samples.js";

const SHORTEST = 1;

/** `onTrim` is called when a handle is let go. */
export function takeEditor(panel, onTrim) {
  const [start, end, listen, length] = ["start", "end", "listen", "length"].map((name) => panel.querySelector(`[data-${name}]`));
  let file, samples, address;

  const isWhole = () => !samples || (start.valueAsNumber === 0 && end.valueAsNumber >= Number(end.max));
  const part = () => samples.subarray(start.valueAsNumber * RATE, end.valueAsNumber * RATE);

  function draw() {
    claimSound();
    if (!samples) return (length.textContent = file.name ?? "");
    for (const [name, slider] of Object.entries({ start, end })) {
      panel.style.setProperty(`--${name}`, `${(100 * slider.value) / slider.max}%`);
      slider.setAttribute("aria-valuetext", `${slider.value} seconds`);
    }
    length.textContent = `${(end.value - start.value).toFixed(1)} seconds`;
  }

  start.oninput = () => {
    start.value = Math.min(start.value, end.value - SHORTEST);
    draw();
  };
  end.oninput = () => {
    end.value = Math.max(end.value, start.valueAsNumber + SHORTEST);
    draw();
  };
  start.onchange = end.onchange = onTrim;
  listen.onclick = () => {
    if (address) URL.revokeObjectURL(address);
    playClip(listen, (address = URL.createObjectURL(editor.recording())));
  };

  const editor = {
    /** With no samples, the file can be posted but not trimmed. */
    load(newFile, newSamples, trim) {
      [file, samples] = [newFile, newSamples];
      panel.querySelector("[data-trim]").hidden = !samples;
      if (samples) {
        start.max = end.max = Math.ceil((10 * samples.length) / RATE) / 10;
        [start.value, end.value] = trim ?? [0, end.max];
        const picture = bars(samples);
        for (const path of panel.querySelectorAll(".bars")) path.setAttribute("d", picture);
      }
      draw();
    },
    trim: () => (isWhole() ? null : [start.valueAsNumber, end.valueAsNumber]),
    /** An untrimmed file goes as it is, byte for byte. */
    recording: () => (isWhole() ? file : toWAV(part())),
    /** As much as the matcher uses. */
    opening: () => (samples ? toWAV(part().subarray(0, 35 * RATE)) : file),
  };
  return editor;
}
