// The large button: records raw samples, with a level meter and a timer.
import { claimSound } from "./clips.js";
import { announce, clock } from "./dom.js";
import { isSilent, resample } from "./samples.js";

// Left on, these take a held note for noise and fade it away.
const RAW = { noiseSuppression: false, echoCancellation: false, autoGainControl: false, channelCount: 1 };

const REASONS = {
  NotAllowedError: "The microphone is blocked for this site. Allow it in your browser’s settings, beside the address.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "Another program is using the microphone.",
  TimeoutError: "This browser’s sound did not start. It needs a speaker or headphones to be connected, even to record.",
};
const SILENT = "The microphone picked up no sound. Check that it is not muted, and that the browser is using the right one.";

/** In Firefox with no output device, resuming never settles. */
function resume(context) {
  const late = new Promise((_, reject) => setTimeout(reject, 4000, new DOMException("", "TimeoutError")));
  return Promise.race([context.resume(), late]);
}

/** `onTake` gets the samples. `otherwise` says what someone with no microphone can do. */
export function setUpBooth(booth, { longest, silence = -66, otherwise = "", onTake }) {
  const [button, label, meter, timer, alert] = ["button", "[data-label]", "meter", ".clock", ".alert"].map((selector) =>
    booth.querySelector(selector),
  );
  const idleLabel = label.textContent;
  let [stop, isStarting] = [null, false];

  if (!navigator.mediaDevices?.getUserMedia || !window.AudioWorkletNode) {
    const reason = isSecureContext ? "This browser cannot record." : "Browsers record only over HTTPS, and this site is plain HTTP.";
    alert.textContent = `${reason} ${otherwise}`;
    button.disabled = true;
    return;
  }

  function show(isRecording) {
    window.onbeforeunload = isRecording ? (event) => event.preventDefault() : null;
    booth.toggleAttribute("data-recording", isRecording);
    label.textContent = isRecording ? "Stop" : idleLabel;
    button.style.setProperty("--level", 0);
    timer.textContent = clock(0);
  }

  async function start() {
    // Made before anything is awaited, while the tap still counts.
    const context = new AudioContext();
    let stream;
    const release = () => {
      stream?.getTracks().forEach((track) => track.stop());
      context.close();
    };
    try {
      stream = await navigator.mediaDevices.getUserMedia({ audio: RAW });
      await context.audioWorklet.addModule(new URL("capture.js", import.meta.url));
      const node = new AudioWorkletNode(context, "capture", { channelCount: 1, channelCountMode: "explicit" });
      const blocks = [];
      let [frames, peak] = [0, 0];
      node.port.onmessage = ({ data }) => {
        blocks.push(data);
        frames += data.length;
        for (const sample of data) peak = Math.max(peak, Math.abs(sample));
        if (frames >= longest * context.sampleRate) return stop();
        if (blocks.length % 24) return;
        meter.value = Math.max(0, 1 + Math.log10(peak + 1e-9) / 3);
        button.style.setProperty("--level", meter.value);
        timer.textContent = clock(frames / context.sampleRate);
        peak = 0;
      };
      stop = async () => {
        node.port.onmessage = stop = null;
        release();
        show(false);
        if (frames < context.sampleRate) alert.textContent = "That was too short. Give it a few seconds.";
        else if (blocks.every((block) => isSilent(block, silence))) alert.textContent = `${SILENT} ${otherwise}`;
        else onTake(await resample(blocks, frames, context.sampleRate));
      };
      // A call, or a headset pulled out, ends the take and keeps what there is.
      stream.getTracks()[0].onended = () => stop?.();
      context.createMediaStreamSource(stream).connect(node).connect(context.destination);
      await resume(context);
      show(true);
      announce("Recording.");
    } catch (error) {
      stop = null;
      release();
      alert.textContent = `${REASONS[error.name] ?? "The microphone could not be started."} ${otherwise}`;
    }
  }

  button.onclick = async () => {
    if (isStarting) return;
    if (stop) return stop();
    [alert.textContent, isStarting] = ["", true];
    label.textContent = "Starting…";
    claimSound();
    await start();
    if (!stop) label.textContent = idleLabel;
    isStarting = false;
  };
}
