// Plays a tune's notes.
import { toggleSound } from "./clips.js";
import { alertNear } from "./dom.js";
import { fetchJSON } from "./server.js";

/** A tune is only notes, so it is played here on a plain tone, for 15 seconds from the first note that sounds at or after the offset. */
export function playTune(button, { id, offsetSeconds }) {
  toggleSound(button, (onEnd) => {
    const context = new AudioContext();
    const [tone, volume] = [new OscillatorNode(context, { type: "triangle" }), new GainNode(context, { gain: 0 })];
    tone.connect(volume).connect(context.destination);
    tone.onended = onEnd;
    fetchJSON(`/api/v1/tunes/${id}`).then(
      ({ notes }) => {
        if (context.state === "closed") return;
        const rest = notes.filter((note) => note.start + note.length > offsetSeconds);
        const part = rest.filter((note) => note.start < rest[0].start + 15);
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
