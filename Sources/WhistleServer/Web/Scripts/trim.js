// Choosing part of a stored whistle, with handles or by typing its times.
import { playClip } from "./clips.js";
import { trimHandles } from "./take.js";

const form = document.querySelector("[data-audio]");
const { from, to } = form.elements;
const { start, end, draw } = trimHandles(form, () => ([from.value, to.value] = [start.value, end.value]));

function follow() {
  [start.value, end.value] = [from.value, to.value];
  draw();
}

start.max = end.max = to.max;
from.oninput = to.oninput = follow;
follow();
form.querySelector("[data-listen]").onclick = ({ currentTarget }) => playClip(currentTarget, `${form.dataset.audio}#t=${start.value},${end.value}`);
