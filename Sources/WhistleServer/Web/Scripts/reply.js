// The form under a whistle's comments: text, and a clip that is recorded or chosen.
import { playClip } from "./clips.js";
import { showProblem } from "./dom.js";
import { setUpBooth } from "./recorder.js";
import { toWAV } from "./samples.js";
import { fetchJSON, signUpIfNew } from "./server.js";

export function enhanceReply(form) {
  const [picker, taken, alert] = ["[type=file]", "[data-taken]", ":scope > .alert"].map((selector) => form.querySelector(selector));
  const showTake = () => (taken.hidden = !picker.files.length);

  setUpBooth(form.querySelector("[data-booth]"), {
    longest: Math.min(60, form.dataset.longest - 0.1),
    otherwise: "You can choose a file instead.",
    onTake: (samples) => {
      const files = new DataTransfer();
      files.items.add(new File([toWAV(samples)], "reply.wav", { type: "audio/wav" }));
      picker.files = files.files;
      showTake();
    },
  });
  picker.onchange = showTake;
  taken.firstElementChild.onclick = ({ currentTarget }) => playClip(currentTarget, URL.createObjectURL(picker.files[0]));
  taken.lastElementChild.onclick = () => {
    picker.value = "";
    showTake();
    picker.focus();
  };

  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    [form.ariaBusy, alert.textContent] = ["true", ""];
    try {
      await signUpIfNew(form);
      await fetchJSON(form.getAttribute("action"), { method: "POST", body: new FormData(form) });
      [form.elements.text.value, picker.value] = ["", ""];
      showTake();
      document.dispatchEvent(new CustomEvent("saved", { cancelable: true, detail: { form } }));
    } catch (error) {
      showProblem(alert, error);
    } finally {
      form.ariaBusy = "false";
    }
  };
  showTake();
}
