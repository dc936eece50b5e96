// Listening to a take, and trimming it.
import { claimSound, playClip } from "./clips.js";
import { bars, RATE, toWAV } from "./samples.js";

const SHORTEST = 1;

/** The two handles over a waveform. `onTrim` is called when one is let go. */
export function trimHandles(panel, onTrim) {
  const [start, end, length] = ["[data-start]", "[data-end]", "[data-length]"].map((selector) => panel.querySelector(selector));

  function draw() {
    claimSound();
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
  return { start, end, length, draw };
}

export function takeEditor(panel, onTrim) {
  const { start, end, length, draw } = trimHandles(panel, onTrim);
  const listen = panel.querySelector("[data-listen]");
  let file, samples, address;

  const isWhole = () => !samples || (start.valueAsNumber === 0 && end.valueAsNumber >= Number(end.max));
  const part = () => samples.subarray(start.valueAsNumber * RATE, end.valueAsNumber * RATE);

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
      if (!samples) length.textContent = file.name ?? "";
    },
    trim: () => (isWhole() ? null : [start.valueAsNumber, end.valueAsNumber]),
    /** An untrimmed file goes as it is, byte for byte. */
    recording: () => (isWhole() ? file : toWAV(part())),
    /** As much as the matcher uses and the server takes, in the smaller of its two forms. */
    clip(mostSeconds, mostBytes) {
      if (!samples) return file;
      const used = part().subarray(0, mostSeconds * RATE);
      if (used.length === samples.length && file.size <= 2 * used.length) return file;
      return toWAV(used.subarray(0, (mostBytes - 44) / 2));
    },
  };
  return editor;
}
