// The form for a guess: it offers titles that the library knows, and moves a pasted address into the link.
import { element } from "./dom.js";
import { fetchJSON } from "./server.js";

const TYPED_ADDRESS = /(?:https?:\/\/|www\.)\S+/i;
const PASTED_ADDRESS = /(?:https?:\/\/|www\.|\b(?:[a-z\d-]+\.)+[a-z]{2,}\/)\S+/i;
let offered = new Map();
let timer, offeredArtist;

function moveAddress(form, pattern) {
  const { song, link } = form.elements;
  const address = song.value.match(pattern)?.[0];
  if (!address || link.value) return;
  link.value = address;
  song.value = song.value.replace(address, "").replace(/^[\s:-]+|[\s:-]+$/g, "");
  form.querySelector("details").open = true;
}

async function offerTitles(form) {
  const search = form.elements.song.value;
  // Without them, the form works as well as ever.
  const titles = await fetchJSON(`${form.dataset.titles}?${new URLSearchParams({ search })}`).catch(() => []);
  if (search !== form.elements.song.value) return;
  offered = new Map(titles.map((found) => [found.artist ? `${found.title} — ${found.artist}` : found.title, found]));
  form.querySelector("datalist").replaceChildren(...[...offered.keys()].map((value) => element("option", { value })));
}

document.addEventListener("input", ({ target, inputType }) => {
  if (!target.matches("[data-titles] [name=song]")) return;
  const [form, chosen] = [target.form, offered.get(target.value)];
  clearTimeout(timer);
  if (inputType === "insertFromPaste") moveAddress(form, PASTED_ADDRESS);
  if (form.elements.artist.value === offeredArtist) form.elements.artist.value = "";
  offeredArtist = chosen?.artist;
  if (!chosen?.artist) return (timer = setTimeout(offerTitles, 200, form));
  [target.value, form.elements.artist.value] = [chosen.title, chosen.artist];
  form.querySelector("details").open = true;
});

document.addEventListener("change", ({ target }) => target.matches("[data-titles] [name=song]") && moveAddress(target.form, TYPED_ADDRESS));
