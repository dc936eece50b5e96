// Finds one of your own recordings by whistling part of it.
import { showCandidates } from "./candidates.js";
import { setUpBooth } from "./recorder.js";
import { toWAV } from "./samples.js";

const panel = document.querySelector("[data-find]");

setUpBooth(panel.querySelector("[data-booth]"), {
  longest: 30,
  onTake: (samples) =>
    showCandidates(panel.querySelector("[data-candidates]"), toWAV(samples), {
      isOwn: true,
      ifNone: "None of your recordings has that melody. Eight to twelve seconds work best.",
    }),
});
